#include "links/housekeeper.hpp"

#include "store/change_feed.hpp"
#include "store/idempotency_store.hpp"
#include "store/link_upkeep.hpp"
#include "store/purge_store.hpp"
#include "store/search_index.hpp"

namespace curto {

Housekeeper::Housekeeper(Database& primary, const Clock& clock, EraseClicks erase_clicks)
    : stepping_("Housekeeping", std::chrono::seconds(1), [&primary, &clock, erase_clicks = std::move(erase_clicks)] {
        return step(primary, clock.now(), erase_clicks);
      }) {
  if (primary.dialect() != Dialect::sqlite) return;
  // Often, since a search has to read all that a burst of creates leaves waiting.
  indexing_.emplace("Search index", Duration(100), [&primary] { return search_index::add_new_links(primary); });
}

Result<bool> Housekeeper::step(Database& primary, Time now, const EraseClicks& erase_clicks) {
  bool more = false;
  for (const Result<bool>& done :
       {link_upkeep::mark_expired(primary, now), link_upkeep::clear_erased(primary, now, erase_clicks),
        change_feed::prune(primary, now), purge_store::prune(primary, now), idempotency_store::prune(primary, now)}) {
    if (!done) return done;
    more |= *done;
  }
  return more;
}

}  // namespace curto
