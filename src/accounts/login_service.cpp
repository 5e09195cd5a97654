#include "accounts/login_service.hpp"

#include "base/crypto.hpp"
#include "store/account_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

Result<Principal> enter(Connection& connection, const User& user, std::optional<WorkspaceId> workspace) {
  if (workspace == kNoWorkspace)
    return Principal{.role = user.is_operator ? Role::operator_ : Role::viewer, .user = user.id};
  if (!workspace) {
    const std::vector<Membership> memberships = account_store::list_memberships(connection, user.id);
    if (memberships.empty()) return forbidden("You are not a member of any workspace.", "X-Workspace");
    if (memberships.size() > 1) {
      return invalid("X-Workspace", "You are in several workspaces. Give the ID of one as the header X-Workspace.");
    }
    workspace = memberships.front().workspace.id;
  }
  const std::optional<Role> role = account_store::role_of(connection, user.id, *workspace);
  if (!role) return forbidden("You are not a member of this workspace.", "X-Workspace");
  return Principal{.workspace = *workspace, .role = *role, .user = user.id};
}

}  // namespace

Result<Principal> LoginService::authenticate(std::string_view token, std::optional<WorkspaceId> workspace) {
  Result<Principal> principal = unauthenticated("This login has ended. Log in again.");
  const Status read = database_.read([&](Connection& connection) {
    const std::optional<User> user = user_store::find_by_login(connection, sha256(token), clock_.now());
    if (user) principal = enter(connection, *user, workspace);
  });
  return read ? principal : read.error();
}

}  // namespace curto
