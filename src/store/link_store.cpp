#include "store/link_store.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/code.hpp"

namespace curto::link_store {
namespace {

constexpr std::size_t kExpiredInASweep = 500;

std::int64_t reuse_hash(WorkspaceId workspace, DomainId domain, const LinkSettings& settings) {
  std::int64_t hash = 0;
  std::memcpy(&hash, fingerprint(settings, fmt::format("{} {}", workspace, domain)).data(), sizeof hash);
  return hash;
}

std::string join_tags(const Link& link) { return fmt::to_string(fmt::join(link.settings.tags, "\n")); }

std::optional<Link> find_one(Connection& connection, std::string_view condition, Params params) {
  std::optional<Link> link;
  connection.query(fmt::format("SELECT {} FROM links WHERE {}", kColumns, condition), params,
                   [&](const Row& row) { link = to_link(row); });
  return link;
}

void insert_row(Connection& connection, const Link& link) {
  const LinkSettings& settings = link.settings;
  connection.execute(
      "INSERT INTO links (folded, domain_id, code, is_alias, is_current, is_renamed, id, workspace_id, creator_key_id, "
      "destination, title, tags, expires_at, redirect_type, forward_query, reuse_hash, status, created_at, updated_at, "
      "imported_clicks) VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, "
      "$19)",
      {fold_code(link.name.code), link.name.domain, link.name.code, link.is_alias, link.is_renamed, link.id,
       link.workspace, link.creator_key, settings.destination, settings.title, join_tags(link), settings.expires_at,
       settings.redirect_type, settings.forward_query, reuse_hash(link.workspace, link.name.domain, settings),
       to_string(link.status), link.created_at, link.updated_at,
       link.imported_clicks == 0 ? std::nullopt : std::optional(link.imported_clicks)});
}

void for_each_tag(Connection& connection, std::string_view sql, const Link& link) {
  for (const std::string& tag : link.settings.tags)
    connection.execute(sql, {link.workspace, tag, link.created_at, link.id});
}

void insert_tags(Connection& connection, const Link& link) {
  for_each_tag(connection, "INSERT INTO link_tags (workspace_id, tag, created_at, link_id) VALUES ($1, $2, $3, $4)",
               link);
}

}  // namespace

Link to_link(const Row& row) {
  const std::vector<std::string_view> tags = split_list(row.text(9), '\n');
  return {
      .id = row.integer(0),
      .workspace = row.integer(1),
      .creator_key = row.is_null(2) ? std::nullopt : std::optional(row.integer(2)),
      .name = {row.integer(3), std::string(row.text(4))},
      .is_alias = row.integer(5) != 0,
      .is_renamed = row.integer(6) != 0,
      .settings = {.destination = std::string(row.text(7)),
                   .title = std::string(row.text(8)),
                   .tags = {tags.begin(), tags.end()},
                   .expires_at = row.optional_time(10),
                   .redirect_type = static_cast<int>(row.integer(11)),
                   .forward_query = row.integer(12) != 0},
      .status = parse_link_status(row.text(13)).value_or(LinkStatus::disabled),
      .created_at = row.time(14),
      .updated_at = row.optional_time(15),
      .deleted_at = row.optional_time(16),
      .imported_clicks = row.integer(17),
  };
}

std::optional<Link> find(Connection& connection, const LinkName& name) {
  std::optional<Link> link = find_one(connection, "folded = $1 AND domain_id = $2 AND code = $3",
                                      {fold_code(name.code), name.domain, name.code});
  return link && link->is_renamed ? find_one(connection, "id = $1 AND is_current = 1", {link->id}) : link;
}

std::optional<Link> find_reusable(Connection& connection, WorkspaceId workspace, DomainId domain,
                                  const LinkSettings& settings) {
  // `+ 0` leaves the planner only the index on the hash.
  std::optional<Link> link = find_one(connection,
                                      "reuse_hash = $1 AND status = 'active' AND deleted_at IS NULL AND is_current = 1 "
                                      "AND workspace_id + 0 = $2 ORDER BY created_at + 0, id + 0 LIMIT 1",
                                      {reuse_hash(workspace, domain, settings), workspace});
  const bool same = link && link->name.domain == domain && fingerprint(link->settings, "") == fingerprint(settings, "");
  return same ? link : std::nullopt;
}

std::vector<LinkName> names(Connection& connection, const Link& link) {
  if (!link.is_renamed) return {link.name};
  std::vector<LinkName> found;
  connection.query("SELECT domain_id, code FROM links WHERE id = $1", {link.id},
                   [&](const Row& row) { found.push_back({row.integer(0), std::string(row.text(1))}); });
  return found;
}

void insert(Connection& connection, const Link& link) {
  insert_row(connection, link);
  insert_tags(connection, link);
}

void update(Connection& connection, const Link& before, const Link& after, const std::vector<LinkName>& names) {
  const LinkSettings& settings = after.settings;
  if (std::ranges::find(names, after.name) == names.end()) insert_row(connection, after);
  for (const LinkName& name : names) {
    connection.execute(
        "UPDATE links SET is_current = $4, is_renamed = $5, destination = $6, title = $7, tags = $8, expires_at = $9, "
        "redirect_type = $10, forward_query = $11, reuse_hash = $12, status = $13, updated_at = $14, deleted_at = $15 "
        "WHERE folded = $1 AND domain_id = $2 AND code = $3",
        {fold_code(name.code), name.domain, name.code, name == after.name, after.is_renamed, settings.destination,
         settings.title, join_tags(after), settings.expires_at, settings.redirect_type, settings.forward_query,
         reuse_hash(after.workspace, name.domain, settings), to_string(after.status), after.updated_at,
         after.deleted_at});
  }
  if (before.settings.tags == settings.tags) return;
  for_each_tag(connection,
               "DELETE FROM link_tags WHERE workspace_id = $1 AND tag = $2 AND created_at = $3 AND link_id = $4",
               before);
  insert_tags(connection, after);
}

Result<bool> mark_expired(Database& database, Time now) {
  std::vector<LinkName> due;
  const Status found = database.read([&](Connection& connection) {
    connection.query("SELECT domain_id, code FROM links WHERE status = 'active' AND expires_at <= $1 LIMIT $2",
                     {now, kExpiredInASweep},
                     [&](const Row& row) { due.push_back({row.integer(0), std::string(row.text(1))}); });
  });
  if (!found) return found.error();
  if (due.empty()) return false;
  // No entry in the change feed: a cached route has its expiry, and has stopped redirecting by itself.
  const Status marked = database.apply([&](Connection& connection) {
    // Two workers' sweeps could otherwise take these rows in opposite orders.
    connection.lock("sweep");
    for (const LinkName& name : due) {
      connection.execute(
          "UPDATE links SET status = 'expired' "
          "WHERE folded = $1 AND domain_id = $2 AND code = $3 AND status = 'active' AND expires_at + 0 <= $4",
          {fold_code(name.code), name.domain, name.code, now});
    }
  });
  return marked ? Result<bool>(due.size() == kExpiredInASweep) : marked.error();
}

}  // namespace curto::link_store
