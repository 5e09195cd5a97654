#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/account.hpp"
#include "model/workspace_policy.hpp"
#include "store/database.hpp"

// Workspaces, their policies and their members. Nothing here finds an erased workspace.
namespace curto::account_store {

// Every transaction that changes accounts takes this first. They are rare, and their rules span several tables.
void lock(Connection& connection);
// The next number for a row of `table`.
std::int64_t next_id(Connection& connection, std::string_view table);

// `handle` may be empty.
Workspace insert_workspace(Connection& connection, std::string_view name, std::string_view handle, Time now);
std::optional<Workspace> find_workspace(Connection& connection, WorkspaceId id);
std::optional<Workspace> find_by_handle(Connection& connection, std::string_view handle);
void rename_workspace(Connection& connection, WorkspaceId id, std::string_view name);
// Marks it, and deletes its members, keys, invitations and policy.
void erase_workspace(Connection& connection, WorkspaceId id, Time now);

struct WorkspaceSummary {
  Workspace workspace;
  std::int64_t members = 0;
  Quotas quotas;
};
std::vector<WorkspaceSummary> list_workspaces(Connection& connection, IdPage page);

struct StoredPolicy {
  Quotas quotas;
  AliasRules aliases;
};
// The defaults, where none was set.
StoredPolicy read_policy(Connection& connection, WorkspaceId workspace);
void write_policy(Connection& connection, WorkspaceId workspace, const StoredPolicy& policy);

// What `user` may do in `workspace` now, if anything. An operator is one in every workspace.
std::optional<Role> role_of(Connection& connection, UserId user, WorkspaceId workspace);
std::optional<Member> find_member(Connection& connection, WorkspaceId workspace, UserId user);
std::vector<Member> list_members(Connection& connection, WorkspaceId workspace, IdPage page);
std::vector<Membership> list_memberships(Connection& connection, UserId user);
std::int64_t count_members(Connection& connection, WorkspaceId workspace);
std::int64_t count_owners(Connection& connection, WorkspaceId workspace);
// Adds the member, or changes the role.
void put_member(Connection& connection, WorkspaceId workspace, const Member& member);
void delete_member(Connection& connection, WorkspaceId workspace, UserId user);

}  // namespace curto::account_store
