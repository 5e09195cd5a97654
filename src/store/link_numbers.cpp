#include "store/link_numbers.hpp"

#include <fmt/core.h>

namespace curto::link_numbers {

std::int64_t count(Connection& connection, WorkspaceId workspace, std::string_view tag) {
  return connection
      .query_integer("SELECT links FROM link_counts WHERE workspace_id = $1 AND tag = $2", {workspace, tag})
      .value_or(0);
}

std::optional<link_search::Place> place_of(Connection& connection, WorkspaceId workspace,
                                           link_search::Direction direction, std::int64_t before) {
  const std::int64_t after = count(connection, workspace, "") - 1 - before;
  if (after < 0) return std::nullopt;
  // From the nearer end.
  const bool descends = (direction == link_search::Direction::newest_first) == (before <= after);
  std::optional<link_search::Place> place;
  connection.query(fmt::format("SELECT created_at, id FROM links WHERE workspace_id = $1 AND is_current = 1 AND "
                               "deleted_at IS NULL ORDER BY created_at {0}, id {0} LIMIT 1 OFFSET $2",
                               descends ? "DESC" : "ASC"),
                   {workspace, std::min(before, after)},
                   [&](const Row& row) { place = {row.time(0), row.integer(1)}; });
  return place;
}

}  // namespace curto::link_numbers
