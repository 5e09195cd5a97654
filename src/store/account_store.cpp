#include "store/account_store.hpp"

namespace curto::account_store {

WorkspaceId ensure_workspace(Connection& connection, std::string_view name, Time now) {
  connection.lock("workspaces");
  if (const auto known = connection.query_integer("SELECT id FROM workspaces WHERE name = $1", {name})) return *known;
  const WorkspaceId id = connection.query_integer("SELECT MAX(id) FROM workspaces").value_or(0) + 1;
  connection.execute("INSERT INTO workspaces (id, name, created_at) VALUES ($1, $2, $3)", {id, name, now});
  return id;
}

void insert_key(Connection& connection, WorkspaceId workspace, Role role, std::string_view hash, Time now) {
  connection.lock("api_keys");
  connection.execute(
      "INSERT INTO api_keys (id, workspace_id, hash, role, created_at) "
      "SELECT COALESCE(MAX(id), 0) + 1, $1, $2, $3, $4 FROM api_keys",
      {workspace, Blob{hash}, to_string(role), now});
}

std::optional<Principal> find_key(Connection& connection, std::string_view hash) {
  std::optional<Principal> principal;
  connection.query("SELECT workspace_id, role, id FROM api_keys WHERE hash = $1", {Blob{hash}}, [&](const Row& row) {
    principal = {row.integer(0), parse_role(row.text(1)).value_or(Role::viewer), row.integer(2)};
  });
  return principal;
}

bool has_keys(Connection& connection) {
  return connection.query_integer("SELECT id FROM api_keys LIMIT 1").has_value();
}

}  // namespace curto::account_store
