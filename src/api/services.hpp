#pragma once

#include "base/worker_pool.hpp"
#include "links/link_creator.hpp"
#include "links/link_editor.hpp"
#include "links/link_finder.hpp"
#include "model/public_url.hpp"

namespace curto::api {

// What handlers work with. It outlives them.
struct Services {
  const PublicUrl& url;
  const Clock& clock;
  const LinkRules& rules;
  LinkCreator& creator;
  LinkEditor& editor;
  LinkFinder& finder;
  Statistics& statistics;
  // The one that handlers run on.
  WorkerPool& pool;
};

}  // namespace curto::api
