#pragma once

#include <optional>
#include <vector>

#include "analytics/statistics.hpp"
#include "store/link_search.hpp"

namespace curto {

// A place in the order of clicks: most clicks first and then the higher ID, and last the unclicked, newest first.
struct RankedPlace {
  std::int64_t clicks = 0;
  link_search::Place place;
};

struct RankedPage {
  std::vector<Link> links;
  // Where to go on; nothing after the last page.
  std::optional<RankedPlace> end;
  // One for each link, where they were ranked by them.
  std::vector<std::int64_t> clicks;
};

// The clicks and the links are in different stores, so this walks one and checks the other. It looks at a bounded
// number of links, so a page may be short, or even empty, without being the last.
Result<RankedPage> page_by_clicks(Database& primary, Statistics& statistics, const link_search::Filter& filter,
                                  const std::optional<RankedPlace>& after, std::size_t limit);

}  // namespace curto
