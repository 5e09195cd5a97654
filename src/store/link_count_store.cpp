#include "store/link_count_store.hpp"

namespace curto::link_count_store {

void Changes::count(const Link& link, std::int64_t sign) {
  if (link.deleted_at) return;
  changes_[{link.workspace, ""}] += sign;
  for (const std::string& tag : link.settings.tags) changes_[{link.workspace, tag}] += sign;
}

void Changes::apply(Connection& connection) const {
  for (const auto& [name, change] : changes_) {
    if (change == 0) continue;
    connection.execute(
        "INSERT INTO link_counts AS counted (workspace_id, tag, links) VALUES ($1, $2, $3) "
        "ON CONFLICT (workspace_id, tag) DO UPDATE SET links = counted.links + $3",
        {name.first, name.second, change});
    if (change > 0 || name.second.empty()) continue;
    connection.execute("DELETE FROM link_counts WHERE workspace_id = $1 AND tag = $2 AND links <= 0",
                       {name.first, name.second});
  }
}

void apply(Connection& connection, std::span<const LinkEvent> events) {
  Changes changes;
  for (const LinkEvent& event : events) {
    if (event.before) changes.count(*event.before, -1);
    changes.count(event.after, 1);
  }
  changes.apply(connection);
}

std::int64_t links_in(Connection& connection, WorkspaceId workspace, std::span<const LinkEvent> pending) {
  std::int64_t links =
      connection.query_integer("SELECT links FROM link_counts WHERE workspace_id = $1 AND tag = ''", {workspace})
          .value_or(0);
  for (const LinkEvent& event : pending) {
    if (event.after.workspace != workspace) continue;
    if (event.before && !event.before->deleted_at) --links;
    if (!event.after.deleted_at) ++links;
  }
  return links;
}

std::vector<TagCount> tags(Connection& connection, WorkspaceId workspace, std::string_view after, std::size_t limit) {
  std::vector<TagCount> found;
  connection.query("SELECT tag, links FROM link_counts WHERE workspace_id = $1 AND tag > $2 ORDER BY tag LIMIT $3",
                   {workspace, after, limit},
                   [&](const Row& row) { found.push_back({std::string(row.text(0)), row.integer(1)}); });
  return found;
}

}  // namespace curto::link_count_store
