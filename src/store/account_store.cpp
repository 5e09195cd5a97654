#include "store/account_store.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "store/rows.hpp"

namespace curto::account_store {
namespace {

const std::string kWorkspaceColumns = "SELECT w.id, w.name, w.handle, w.created_at";
const std::string kQuotaColumns = "max_links, max_domains, max_members, max_keys, max_webhooks, creates_per_minute";
const std::string kAliasColumns = "aliases_allowed, alias_min_length, alias_max_length, alias_pattern, reserved_words";
const std::string kMembers =
    "SELECT u.id, email, name, role, from_groups, joined_at FROM members JOIN users u ON u.id = user_id "
    "WHERE workspace_id = $1 AND ";

Workspace read_workspace(const Row& row) {
  return {row.integer(0), std::string(row.text(1)), std::string(row.text(2)), row.time(3)};
}

Quotas read_quotas(const Row& row, int first) {
  const auto quota = [&](int offset) { return optional_integer(row, first + offset); };
  return {quota(0), quota(1), quota(2), quota(3), quota(4), quota(5)};
}

Member read_member(const Row& row) {
  return {{row.integer(0), std::string(row.text(1)), std::string(row.text(2))},
          read_role(row, 3),
          row.integer(4) != 0,
          row.time(5)};
}

}  // namespace

void lock(Connection& connection) { connection.lock("accounts"); }

std::int64_t next_id(Connection& connection, std::string_view table) {
  return connection
      .query_integer(
          "INSERT INTO account_ids (name, last_id) VALUES ($1, 1) "
          "ON CONFLICT (name) DO UPDATE SET last_id = account_ids.last_id + 1 RETURNING last_id",
          {table})
      .value();
}

Workspace insert_workspace(Connection& connection, std::string_view name, std::string_view handle, Time now) {
  const WorkspaceId id = next_id(connection, "workspaces");
  connection.execute("INSERT INTO workspaces (id, name, handle, created_at) VALUES ($1, $2, NULLIF($3, ''), $4)",
                     {id, name, handle, now});
  return {id, std::string(name), std::string(handle), now};
}

std::optional<Workspace> find_workspace(Connection& connection, WorkspaceId id) {
  return query_one(connection, kWorkspaceColumns + " FROM workspaces w WHERE id = $1 AND erased_at IS NULL", {id},
                   read_workspace);
}

std::optional<Workspace> find_by_handle(Connection& connection, std::string_view handle) {
  return query_one(connection, kWorkspaceColumns + " FROM workspaces w WHERE handle = $1", {handle}, read_workspace);
}

void rename_workspace(Connection& connection, WorkspaceId id, std::string_view name) {
  connection.execute("UPDATE workspaces SET name = $2 WHERE id = $1", {id, name});
}

void erase_workspace(Connection& connection, WorkspaceId id, Time now) {
  connection.execute("UPDATE workspaces SET name = '', handle = NULL, erased_at = $2 WHERE id = $1", {id, now});
  for (const std::string_view table : {"members", "api_keys", "invitations", "workspace_policies"}) {
    connection.execute(fmt::format("DELETE FROM {} WHERE workspace_id = $1", table), {id});
  }
}

std::vector<WorkspaceSummary> list_workspaces(Connection& connection, IdPage page) {
  return query_all(
      connection,
      kWorkspaceColumns + ", (SELECT COUNT(*) FROM members m WHERE m.workspace_id = w.id), " + kQuotaColumns +
          " FROM workspaces w LEFT JOIN workspace_policies p ON p.workspace_id = w.id "
          "WHERE w.id > $1 AND erased_at IS NULL ORDER BY w.id LIMIT $2",
      {page.cursor, page.limit},
      [](const Row& row) { return WorkspaceSummary{read_workspace(row), row.integer(4), read_quotas(row, 5)}; });
}

StoredPolicy read_policy(Connection& connection, WorkspaceId workspace) {
  const auto read = [](const Row& row) {
    const std::vector<std::string_view> words = split_list(row.text(4), '\n');
    return StoredPolicy{
        read_quotas(row, 5),
        {row.integer(0) != 0, row.integer(1), row.integer(2), std::string(row.text(3)), {words.begin(), words.end()}}};
  };
  const std::string sql =
      fmt::format("SELECT {}, {} FROM workspace_policies WHERE workspace_id = $1", kAliasColumns, kQuotaColumns);
  return query_one(connection, sql, {workspace}, read).value_or(StoredPolicy{});
}

void write_policy(Connection& connection, WorkspaceId workspace, const StoredPolicy& policy) {
  const auto& [quotas, aliases] = policy;
  connection.execute("DELETE FROM workspace_policies WHERE workspace_id = $1", {workspace});
  connection.execute(fmt::format("INSERT INTO workspace_policies (workspace_id, {}, {}) "
                                 "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                                 kQuotaColumns, kAliasColumns),
                     {workspace, quotas.links, quotas.domains, quotas.members, quotas.keys, quotas.webhooks,
                      quotas.creates_per_minute, aliases.allowed, aliases.min_length, aliases.max_length,
                      aliases.pattern, fmt::format("{}", fmt::join(aliases.reserved_words, "\n"))});
}

std::optional<Role> role_of(Connection& connection, UserId user, WorkspaceId workspace) {
  const auto read = [](const Row& row) {
    if (row.integer(0) != 0) return Role::operator_;
    return read_role(row, 1);
  };
  // No member's row is left for an erased workspace or a removed user, and a removed user is no operator.
  return query_one(connection,
                   "SELECT is_operator, role FROM users u LEFT JOIN members ON user_id = u.id AND workspace_id = $2 "
                   "WHERE u.id = $1 AND (role IS NOT NULL OR (is_operator = 1 AND "
                   "EXISTS (SELECT 1 FROM workspaces WHERE id = $2 AND erased_at IS NULL)))",
                   {user, workspace}, read);
}

std::optional<Member> find_member(Connection& connection, WorkspaceId workspace, UserId user) {
  return query_one(connection, kMembers + "user_id = $2", {workspace, user}, read_member);
}

std::vector<Member> list_members(Connection& connection, WorkspaceId workspace, IdPage page) {
  return query_all(connection, kMembers + "user_id > $2 ORDER BY user_id LIMIT $3",
                   {workspace, page.cursor, page.limit}, read_member);
}

std::vector<Membership> list_memberships(Connection& connection, UserId user) {
  return query_all(
      connection,
      kWorkspaceColumns +
          ", role, from_groups FROM members JOIN workspaces w ON w.id = workspace_id "
          "WHERE user_id = $1 ORDER BY w.id",
      {user}, [](const Row& row) { return Membership{read_workspace(row), read_role(row, 4), row.integer(5) != 0}; });
}

std::int64_t count_members(Connection& connection, WorkspaceId workspace) {
  return connection.query_integer("SELECT COUNT(*) FROM members WHERE workspace_id = $1", {workspace}).value();
}

std::int64_t count_owners(Connection& connection, WorkspaceId workspace) {
  return connection
      .query_integer("SELECT COUNT(*) FROM members WHERE workspace_id = $1 AND role = 'owner'", {workspace})
      .value();
}

void put_member(Connection& connection, WorkspaceId workspace, const Member& member) {
  connection.execute(
      "INSERT INTO members (workspace_id, user_id, role, from_groups, joined_at) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (workspace_id, user_id) DO UPDATE SET role = excluded.role, from_groups = excluded.from_groups",
      {workspace, member.user.id, to_string(member.role), member.from_groups, member.joined_at});
}

void delete_member(Connection& connection, WorkspaceId workspace, UserId user) {
  connection.execute("DELETE FROM members WHERE workspace_id = $1 AND user_id = $2", {workspace, user});
}

}  // namespace curto::account_store
