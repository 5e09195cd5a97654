#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analytics/statistics.hpp"
#include "links/link_history.hpp"
#include "model/principal.hpp"
#include "store/link_search.hpp"

namespace curto {

enum class LinkOrder : std::uint8_t { newest, oldest, clicks };

struct ListRequest {
  std::string search;
  std::string tag;
  std::optional<LinkStatus> status;
  std::optional<DomainId> domain;
  bool mine = false;
  LinkOrder order = LinkOrder::newest;
  std::size_t limit = 0;
  std::string cursor;
  // Without a cursor, a list by age starts after this.
  std::optional<link_search::Place> after;
};

struct LinkPage {
  std::vector<Link> links;
  // Empty after the last page.
  std::string next_cursor;
  // One for each link, if sorting has already asked the statistics.
  std::vector<std::int64_t> clicks;
};

struct LinkHistory {
  std::vector<LinkName> names;
  std::vector<PastDestination> destinations;
};

// Reads a workspace's links for their owners. Calls block.
class LinkFinder {
 public:
  LinkFinder(Database& primary, Statistics& statistics, const Clock& clock)
      : primary_(primary), statistics_(statistics), clock_(clock) {}

  // By any of its codes, spelled exactly. A deleted link is not found.
  Result<Link> get(const Principal& principal, const LinkName& name);
  // Those that are not deleted, in the order of `ids`.
  Result<std::vector<Link>> by_id(const Principal& principal, std::span<const LinkId> ids);
  Result<std::vector<LinkId>> tagged(const Principal& principal, std::string_view tag);
  Result<LinkPage> list(const Principal& principal, const ListRequest& request);
  Result<LinkHistory> history(const Principal& principal, const LinkName& name);

 private:
  Database& primary_;
  Statistics& statistics_;
  const Clock& clock_;
};

}  // namespace curto
