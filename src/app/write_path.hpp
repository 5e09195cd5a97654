#pragma once

#include "app/stores.hpp"
#include "links/link_creator.hpp"
#include "links/link_editor.hpp"

namespace curto {

// The services that change links, wired the same way for the server and for commands.
struct WritePath {
  WritePath(const Settings& settings, const PublicUrl& url, const Stores& stores, const Clock& clock,
            std::int64_t first_id_block, GroupCommit::Publisher publish)
      : rules(settings, url),
        limiter(settings.create_per_minute, clock),
        codes(*stores.for_writes, {settings.region, settings.code_length, first_id_block}, clock),
        writer(*stores.for_writes, stores.distributed, clock, std::move(publish)) {}

  // Jobs that are still queued use the creator and the editor.
  ~WritePath() { writer.stop(); }

  LinkRules rules;
  CreateLimiter limiter;
  CodeAllocator codes;
  GroupCommit writer;
  LinkCreator creator{rules, limiter, codes, writer};
  LinkEditor editor{rules, writer};
};

}  // namespace curto
