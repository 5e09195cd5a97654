#include "store/key_store.hpp"

#include "store/account_store.hpp"
#include "store/rows.hpp"

namespace curto::key_store {
namespace {

const std::string kKeys =
    "SELECT k.id, workspace_id, k.name, hint, role, k.created_at, expires_at, last_used_at, user_id, email, u.name "
    "FROM api_keys k LEFT JOIN users u ON u.id = user_id WHERE hash IS NOT NULL AND ";
const std::string kInvitations =
    "SELECT id, workspace_id, key_id, user_id, role, note, created_at, expires_at FROM invitations "
    "WHERE expires_at > $1 AND ";

ApiKey read_key(const Row& row) {
  ApiKey key{.id = row.integer(0),
             .workspace = row.integer(1),
             .name = std::string(row.text(2)),
             .hint = std::string(row.text(3)),
             .role = read_role(row, 4),
             .created_at = row.time(5),
             .expires_at = row.optional_time(6),
             .last_used_at = row.optional_time(7)};
  if (!row.is_null(8)) key.user = {row.integer(8), std::string(row.text(9)), std::string(row.text(10))};
  return key;
}

Invitation read_invitation(const Row& row) {
  return {.id = row.integer(0),
          .inviter = {.workspace = row.integer(1), .key = optional_integer(row, 2), .user = optional_integer(row, 3)},
          .role = read_role(row, 4),
          .note = std::string(row.text(5)),
          .created_at = row.time(6),
          .expires_at = row.time(7)};
}

}  // namespace

void insert_key(Connection& connection, ApiKey& key, std::string_view hash) {
  key.id = account_store::next_id(connection, "api_keys");
  connection.execute(
      "INSERT INTO api_keys (id, workspace_id, user_id, hash, name, hint, role, created_at, expires_at) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
      {key.id, key.workspace, key.user ? Param(key.user->id) : Param(std::nullopt), Blob{hash}, key.name, key.hint,
       to_string(key.role), key.created_at, key.expires_at});
}

std::optional<ApiKey> find_key(Connection& connection, KeyId id) {
  return query_one(connection, kKeys + "k.id = $1", {id}, read_key);
}

std::optional<ApiKey> find_key_by_hash(Connection& connection, std::string_view hash) {
  return query_one(connection, kKeys + "hash = $1", {Blob{hash}}, read_key);
}

std::vector<ApiKey> list_keys(Connection& connection, WorkspaceId workspace, std::optional<UserId> user, IdPage page) {
  return query_all(connection,
                   kKeys + "workspace_id = $1 AND ($2 = 0 OR user_id = $2) AND k.id > $3 ORDER BY k.id LIMIT $4",
                   {workspace, user.value_or(0), page.cursor, page.limit}, read_key);
}

std::vector<ApiKey> list_keys_of(Connection& connection, UserId user) {
  return query_all(connection, kKeys + "user_id = $1 ORDER BY k.id", {user}, read_key);
}

std::int64_t count_working_keys(Connection& connection, WorkspaceId workspace, Time now) {
  return connection
      .query_integer(
          "SELECT COUNT(hash) FROM api_keys WHERE workspace_id = $1 AND (expires_at IS NULL OR expires_at > $2)",
          {workspace, now})
      .value();
}

void revoke_key(Connection& connection, KeyId id) {
  connection.execute("UPDATE api_keys SET hash = NULL WHERE id = $1", {id});
}

void note_use(Connection& connection, KeyId id, Time at) {
  connection.execute("UPDATE api_keys SET last_used_at = $2 WHERE id = $1 AND COALESCE(last_used_at, 0) < $2",
                     {id, at});
}

void insert_invitation(Connection& connection, Invitation& invitation, std::string_view hash) {
  const Principal& inviter = invitation.inviter;
  connection.execute("DELETE FROM invitations WHERE workspace_id = $1 AND expires_at <= $2",
                     {inviter.workspace, invitation.created_at});
  invitation.id = account_store::next_id(connection, "invitations");
  connection.execute(
      "INSERT INTO invitations (id, workspace_id, hash, role, note, user_id, key_id, created_at, expires_at) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
      {invitation.id, inviter.workspace, Blob{hash}, to_string(invitation.role), invitation.note, inviter.user,
       inviter.key, invitation.created_at, invitation.expires_at});
}

std::optional<Invitation> find_invitation(Connection& connection, std::int64_t id, Time now) {
  return query_one(connection, kInvitations + "id = $2", {now, id}, read_invitation);
}

std::optional<Invitation> find_invitation_by_hash(Connection& connection, std::string_view hash, Time now) {
  return query_one(connection, kInvitations + "hash = $2", {now, Blob{hash}}, read_invitation);
}

std::vector<Invitation> list_invitations(Connection& connection, WorkspaceId workspace, IdPage page, Time now) {
  return query_all(connection, kInvitations + "workspace_id = $2 AND id > $3 ORDER BY id LIMIT $4",
                   {now, workspace, page.cursor, page.limit}, read_invitation);
}

std::vector<Invitation> list_invitations_by(Connection& connection, const Principal& inviter, Time now) {
  return query_all(connection, kInvitations + "(user_id = $2 OR key_id = $3) ORDER BY id",
                   {now, inviter.user.value_or(0), inviter.key.value_or(0)}, read_invitation);
}

void delete_invitation(Connection& connection, std::int64_t id) {
  connection.execute("DELETE FROM invitations WHERE id = $1", {id});
}

}  // namespace curto::key_store
