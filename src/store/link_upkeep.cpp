#include "store/link_upkeep.hpp"

#include <fmt/core.h>

#include "model/code.hpp"
#include "model/route.hpp"
#include "store/change_feed.hpp"
#include "store/click_limit_store.hpp"
#include "store/link_store.hpp"
#include "store/moderation_store.hpp"

namespace curto::link_upkeep {
namespace {

constexpr std::size_t kLinksInAStep = 500;

std::vector<std::int64_t> integers(Connection& connection, std::string_view sql, Params params = {}) {
  std::vector<std::int64_t> found;
  connection.query(sql, params, [&](const Row& row) { found.push_back(row.integer(0)); });
  return found;
}

// `due` was read beforehand, so that an idle step takes no lock. `change` is given each of them, and a vector for the
// keys that go to the change feed.
template <typename T>
Result<bool> step(Database& database, Time now, const Result<std::vector<T>>& due, const auto& change) {
  if (!due) return due.error();
  if (due->empty()) return false;
  const Status changed = database.apply([&](Connection& connection) {
    // Two workers' steps could otherwise take the same rows in opposite orders.
    connection.lock("upkeep");
    std::vector<Lookup> keys;
    for (const T& one : *due) change(connection, one, keys);
    if (!keys.empty()) change_feed::append(connection, keys, now);
  });
  return changed ? Result<bool>(true) : changed.error();
}

// Runs an UPDATE ... RETURNING domain_id, code.
void update_rows(Connection& connection, std::string_view sql, Params params, std::vector<Lookup>& keys) {
  connection.query(sql, params,
                   [&](const Row& row) { keys.push_back({lookup_key({row.integer(0), std::string(row.text(1))})}); });
}

// Nothing goes to the change feed: a cached route has its expiry, and has stopped redirecting by itself.
Result<bool> mark_past_expiry(Database& database, Time now) {
  const auto due = database.fetch([&](Connection& connection) {
    return link_store::select(connection, "WHERE status = 'active' AND expires_at <= $1 LIMIT $2",
                              {now, kLinksInAStep});
  });
  return step(database, now, due, [&](Connection& connection, const Link& link, std::vector<Lookup>& /*keys*/) {
    connection.execute(
        "UPDATE links SET status = 'expired' "
        "WHERE folded = $1 AND domain_id = $2 AND code = $3 AND status = 'active' AND expires_at + 0 <= $4",
        {fold_code(link.name.code), link.name.domain, link.name.code, now});
  });
}

// Once the caches know, visits to such a link no longer ask the database.
Result<bool> mark_used_up(Database& database, Time now) {
  const auto due = database.fetch([](Connection& connection) {
    return integers(connection, "SELECT link_id FROM click_limits WHERE used_up = 1 LIMIT $1", {kLinksInAStep});
  });
  return step(database, now, due, [](Connection& connection, LinkId link, std::vector<Lookup>& keys) {
    connection.execute("UPDATE click_limits SET used_up = 0 WHERE link_id = $1", {link});
    update_rows(connection,
                "UPDATE links SET status = 'expired' WHERE id = $1 AND status = 'active' AND max_clicks <= $2 "
                "RETURNING domain_id, code",
                {link, click_limit_store::spent(connection, link)}, keys);
  });
}

std::vector<LinkId> some_links_of(Connection& connection, WorkspaceId workspace) {
  for (const std::string_view deleted : {"NULL", "NOT NULL"}) {
    const std::string sql = fmt::format(
        "SELECT id FROM links WHERE workspace_id = $1 AND is_current = 1 AND deleted_at IS {} LIMIT $2", deleted);
    if (std::vector<LinkId> links = integers(connection, sql, {workspace, kLinksInAStep}); !links.empty()) return links;
  }
  return {};
}

void clear_workspace(Connection& connection, WorkspaceId workspace, Time now, std::vector<Lookup>& keys) {
  const std::vector<LinkId> links = some_links_of(connection, workspace);
  for (const LinkId link : links) {
    update_rows(
        connection,
        "UPDATE links SET is_current = 0, is_renamed = 0, status = 'disabled', deleted_at = $2, destination = '', "
        "title = '', tags = '', rules = '', warning = '', takedown = '', "
        "password_hash = '', reuse_hash = 0, creator_key_id = NULL, "
        "creator_user_id = NULL WHERE id = $1 RETURNING domain_id, code",
        {link, now}, keys);
    connection.execute("DELETE FROM click_limits WHERE link_id = $1", {link});
    moderation_store::erase(connection, link);
  }
  if (!links.empty()) return;
  for (const std::string_view table : {"link_tags", "idempotency_keys", "imported_rows", "link_counts"}) {
    connection.execute(fmt::format("DELETE FROM {} WHERE workspace_id = $1", table), {workspace});
  }
}

}  // namespace

Result<bool> mark_expired(Database& database, Time now) {
  Result<bool> by_time = mark_past_expiry(database, now);
  if (!by_time) return by_time;
  const Result<bool> by_clicks = mark_used_up(database, now);
  return by_clicks ? Result<bool>(*by_time || *by_clicks) : by_clicks;
}

Result<bool> clear_erased(Database& database, Time now, FunctionRef<Status(WorkspaceId)> first) {
  // Its count goes last, and so marks a workspace that is still to be cleared.
  const auto due = database.fetch([](Connection& connection) {
    return integers(connection,
                    "SELECT id FROM workspaces WHERE erased_at IS NOT NULL AND "
                    "EXISTS (SELECT 1 FROM link_counts WHERE workspace_id = workspaces.id) LIMIT 1");
  });
  if (due && !due->empty()) {
    if (const Status done = first(due->front()); !done) return done.error();
  }
  return step(database, now, due, [&](Connection& connection, WorkspaceId workspace, std::vector<Lookup>& keys) {
    clear_workspace(connection, workspace, now, keys);
  });
}

}  // namespace curto::link_upkeep
