#pragma once

#include "abuse/reputation/reputation.hpp"
#include "app/stores.hpp"
#include "links/link_creator.hpp"
#include "links/link_journal.hpp"
#include "links/moderation/moderator.hpp"
#include "links/tag_service.hpp"

namespace curto {

// The services that change links, wired the same way for the server and for commands.
struct WritePath {
  struct Needs {
    const Settings& settings;
    const PublicUrl& url;
    const Stores& stores;
    const Clock& clock;
    DomainDirectory& domains;
    PolicyService& policies;
    PasswordHasher& hasher;
    std::int64_t first_id_block;
    decltype(GroupCommit::Hooks::publish) publish;
    CreateLimiter::Sources limit_sources;
  };

  explicit WritePath(const Needs& needs)
      : formatter(needs.url, needs.domains),
        reputation(needs.settings, *needs.stores.for_queries, needs.clock),
        checker(needs.settings, needs.url, needs.domains, needs.hasher, reputation),
        limiter(needs.settings, needs.limit_sources, *needs.stores.for_queries, needs.clock),
        codes(*needs.stores.for_writes, {needs.settings.region, needs.settings.code_length, needs.first_id_block},
              needs.clock),
        writer(*needs.stores.for_writes, needs.stores.distributed, needs.clock,
               {[this](Transaction& transaction) {
                  write_journal(transaction, formatter);
                  reputation.note(transaction.connection, transaction.events, transaction.now);
                },
                needs.publish}),
        creator({checker, needs.domains, needs.policies, limiter, needs.hasher, codes, *needs.stores.for_queries,
                 writer, needs.clock}),
        editor(checker, needs.domains, needs.policies, writer),
        moderator(writer),
        tags(*needs.stores.for_queries, editor, needs.clock) {}

  // Jobs that are still queued use the creator and the editor.
  ~WritePath() { writer.stop(); }

  LinkFormatter formatter;
  Reputation reputation;
  LinkChecker checker;
  CreateLimiter limiter;
  CodeAllocator codes;
  GroupCommit writer;
  LinkCreator creator;
  LinkEditor editor;
  Moderator moderator;
  TagService tags;
};

}  // namespace curto
