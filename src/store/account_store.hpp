#pragma once

#include <optional>
#include <string_view>

#include "model/principal.hpp"
#include "store/database.hpp"

namespace curto::account_store {

// Makes the workspace if it is absent.
WorkspaceId ensure_workspace(Connection& connection, std::string_view name, Time now);

void insert_key(Connection& connection, WorkspaceId workspace, Role role, std::string_view hash, Time now);
std::optional<Principal> find_key(Connection& connection, std::string_view hash);
bool has_keys(Connection& connection);

}  // namespace curto::account_store
