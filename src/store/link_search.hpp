#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/link.hpp"
#include "store/database.hpp"

// Finding a workspace's links, at a cost that follows the page and not the number of links.
namespace curto::link_search {

struct Filter {
  WorkspaceId workspace = 0;
  // In lower case. Each must stand somewhere in the code, title, tags or destination.
  std::vector<std::string> words;
  std::string tag;
  // Without one, all but the deleted.
  std::optional<LinkStatus> status;
  // What counts as expired.
  Time now;
  std::optional<std::int64_t> creator_user;
  std::optional<DomainId> domain;

  // Whether an index other than the tags' leaves out many links.
  [[nodiscard]] bool is_narrow_besides_tag() const {
    return !words.empty() || (status && status != LinkStatus::active) || creator_user ||
           (domain && domain != kDefaultDomain);
  }
};

// A place in the order of age.
struct Place {
  Time created_at;
  LinkId id = 0;

  auto operator<=>(const Place&) const = default;
};

enum class Direction : std::uint8_t { newest_first, oldest_first };

// Up to `limit` links that come after `after`. Fewer only at the end.
std::vector<Link> by_age(Connection& connection, const Filter& filter, Direction direction, std::optional<Place> after,
                         std::size_t limit);

// Those of `ids` that pass the filter, in the order of `ids`.
std::vector<Link> by_id(Connection& connection, const Filter& filter, std::span<const LinkId> ids);

// Every link with the tag, deleted ones too.
std::vector<LinkId> tagged(Connection& connection, WorkspaceId workspace, std::string_view tag);
// The names of some of them.
std::vector<LinkName> tagged_names(Connection& connection, WorkspaceId workspace, std::string_view tag,
                                   std::size_t limit);

}  // namespace curto::link_search
