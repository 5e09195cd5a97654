#include "links/housekeeper.hpp"

#include "store/change_feed.hpp"
#include "store/idempotency_store.hpp"
#include "store/link_search.hpp"
#include "store/link_store.hpp"

namespace curto {

Housekeeper::Housekeeper(Database& primary, const Clock& clock)
    : task_("Housekeeping", std::chrono::seconds(1), [&primary, &clock] { return step(primary, clock.now()); }) {}

Result<bool> Housekeeper::step(Database& primary, Time now) {
  bool more = false;
  for (const Result<bool>& done : {link_store::mark_expired(primary, now), link_search::index_new_links(primary),
                                   change_feed::prune(primary, now), idempotency_store::prune(primary, now)}) {
    if (!done) return done;
    more |= *done;
  }
  return more;
}

}  // namespace curto
