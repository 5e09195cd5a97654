#pragma once

#include "api/endpoint.hpp"
#include "base/worker_pool.hpp"
#include "links/link_creator.hpp"
#include "links/link_editor.hpp"
#include "links/link_finder.hpp"
#include "links/tag_service.hpp"
#include "model/public_url.hpp"

namespace curto::api {

// What handlers work with. It outlives them.
struct Services {
  const PublicUrl& url;
  const Clock& clock;
  DomainDirectory& domains;
  const LinkFormatter& formatter;
  const LinkChecker& checker;
  LinkCreator& creator;
  LinkEditor& editor;
  LinkFinder& finder;
  TagService& tags;
  Statistics& statistics;
  // The one that handlers run on.
  WorkerPool& pool;
};

}  // namespace curto::api
