#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "analytics/click.hpp"

namespace curto {

// Whose clicks a cell counts, within a workspace.
using Subject = std::uint64_t;
constexpr Subject kWholeWorkspace = 0;
constexpr Subject kFirstLink = Subject{1} << 32U;
// After a workspace's last link. See leaders.hpp.
constexpr Subject kLeaders = kFirstLink + kLinkIdLimit;

constexpr Subject domain_subject(DomainId domain) { return 1 + domain; }
constexpr Subject link_subject(LinkId link) { return kFirstLink + link; }
constexpr LinkId link_of(Subject subject) { return static_cast<LinkId>(subject - kFirstLink); }

struct CellKey {
  std::uint32_t workspace = 0;
  Subject subject = 0;
  // The start of the period, since 1970.
  std::uint32_t second = 0;

  auto operator<=>(const CellKey&) const = default;
};

// One subject's clicks in one period. Cells are merged by adding their counts and joining their details.
struct Cell {
  std::int64_t clicks = 0;
  std::int64_t bots = 0;
  // Single clicks and summaries of many, in any order: see tally.hpp. A domain's cells have none.
  std::string_view details;
};

}  // namespace curto
