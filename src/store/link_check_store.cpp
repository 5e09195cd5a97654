#include "store/link_check_store.hpp"

#include "store/link_store.hpp"
#include "store/moderation_store.hpp"
#include "store/rows.hpp"

namespace curto::link_check_store {

void enqueue(Connection& connection, LinkId link, Time now) {
  connection.execute(
      "INSERT INTO link_checks (link_id, due_at, tries) VALUES ($1, $2, 0) "
      "ON CONFLICT (link_id) DO UPDATE SET due_at = $2, tries = 0",
      {link, now});
}

void enqueue_if_absent(Connection& connection, LinkId link, Time now) {
  connection.execute("INSERT INTO link_checks (link_id, due_at, tries) VALUES ($1, $2, 0) ON CONFLICT DO NOTHING",
                     {link, now});
}

Result<std::vector<LinkCheck>> claim(Database& database, std::size_t limit, Time now, Duration lease) {
  const auto read_due = [&](Connection& connection) {
    return query_all(
        connection, "SELECT link_id, tries FROM link_checks WHERE due_at <= $1 ORDER BY due_at DESC LIMIT $2",
        {now, limit}, [&](const Row& row) { return LinkCheck{row.integer(0), row.integer(1), now + lease}; });
  };
  // An idle worker takes no lock.
  Result<std::vector<LinkCheck>> due = database.fetch(read_due);
  if (!due || due->empty()) return due;
  const Status claimed = database.apply([&](Connection& connection) {
    connection.lock("link checks");
    due = read_due(connection);
    for (const LinkCheck& check : *due) {
      connection.execute("UPDATE link_checks SET due_at = $2 WHERE link_id = $1", {check.link, check.leased_until});
    }
  });
  return claimed ? due : claimed.error();
}

void finish(Connection& connection, const LinkCheck& check, std::optional<Time> again_at) {
  if (!again_at) {
    return connection.execute("DELETE FROM link_checks WHERE link_id = $1 AND due_at = $2",
                              {check.link, check.leased_until});
  }
  connection.execute("UPDATE link_checks SET due_at = $3, tries = tries + 1 WHERE link_id = $1 AND due_at = $2",
                     {check.link, check.leased_until, *again_at});
}

std::vector<Link> links_by_id(Connection& connection, std::span<const LinkId> ids) {
  std::vector<Link> links;
  for (const LinkId id : ids) {
    if (std::optional<Link> link = moderation_store::find_link(connection, id)) links.push_back(std::move(*link));
  }
  return links;
}

std::vector<Link> links_after(Connection& connection, LinkId after, std::size_t limit) {
  return link_store::select(connection, "WHERE id > $1 AND is_current = 1 ORDER BY id LIMIT $2", {after, limit});
}

std::vector<LinkId> active_after(Connection& connection, LinkId after, std::size_t limit) {
  return query_all(connection,
                   "SELECT id FROM links WHERE id > $1 AND is_current = 1 AND status || '' = 'active' "
                   "AND COALESCE(deleted_at, 0) = 0 ORDER BY id LIMIT $2",
                   {after, limit}, [](const Row& row) { return row.integer(0); });
}

std::vector<WorkspaceId> workspaces_after(Connection& connection, WorkspaceId after, std::size_t limit) {
  return query_all(connection,
                   "SELECT workspace_id FROM link_counts WHERE workspace_id > $1 AND tag = '' AND links > 0 "
                   "ORDER BY workspace_id LIMIT $2",
                   {after, limit}, [](const Row& row) { return row.integer(0); });
}

RescanState read_rescans(Connection& connection) {
  const auto read = [](const Row& row) {
    return RescanState{row.integer(0), row.time(1), row.integer(2), row.integer(3),
                       row.integer(4), row.time(5), row.integer(6), row.time(7)};
  };
  return query_one(connection,
                   "SELECT worker, leased_until, edition, rounds, after_link, begun_at, asked_after_link, asked_at "
                   "FROM rescans",
                   {}, read)
      .value_or(RescanState{});
}

bool write_rescans(Connection& connection, const RescanState& state, Time now) {
  return connection
      .query_integer(
          "UPDATE rescans SET worker = $1, leased_until = $2, edition = $3, rounds = $4, after_link = $5, "
          "begun_at = $6, asked_after_link = $7, asked_at = $8 WHERE worker = $1 OR leased_until <= $9 RETURNING 1",
          {state.worker, state.leased_until, state.edition, state.rounds, state.after_link, state.begun_at,
           state.asked_after_link, state.asked_at, now})
      .has_value();
}

}  // namespace curto::link_check_store
