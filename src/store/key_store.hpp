#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/account.hpp"
#include "store/database.hpp"

// API keys and invitations: the tokens that let someone into a workspace. Nothing here finds a revoked one.
namespace curto::key_store {

// Gives `key` its ID.
void insert_key(Connection& connection, ApiKey& key, std::string_view hash);
// These four also find keys that have expired.
std::optional<ApiKey> find_key(Connection& connection, KeyId id);
std::optional<ApiKey> find_key_by_hash(Connection& connection, std::string_view hash);
// Everyone's, or only those of `user`.
std::vector<ApiKey> list_keys(Connection& connection, WorkspaceId workspace, std::optional<UserId> user, IdPage page);
std::vector<ApiKey> list_keys_of(Connection& connection, UserId user);
std::int64_t count_working_keys(Connection& connection, WorkspaceId workspace, Time now);
void revoke_key(Connection& connection, KeyId id);
void note_use(Connection& connection, KeyId id, Time at);

// Gives `invitation` its ID.
void insert_invitation(Connection& connection, Invitation& invitation, std::string_view hash);
// These leave out invitations that have expired.
std::optional<Invitation> find_invitation(Connection& connection, std::int64_t id, Time now);
std::optional<Invitation> find_invitation_by_hash(Connection& connection, std::string_view hash, Time now);
std::vector<Invitation> list_invitations(Connection& connection, WorkspaceId workspace, IdPage page, Time now);
// Those that the user or the key of `inviter` made, in any workspace.
std::vector<Invitation> list_invitations_by(Connection& connection, const Principal& inviter, Time now);
void delete_invitation(Connection& connection, std::int64_t id);

}  // namespace curto::key_store
