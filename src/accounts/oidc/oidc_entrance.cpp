#include "accounts/oidc/oidc_entrance.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "store/account_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

// Short, since groups are read only at a login.
constexpr Duration kLoginLifetime = std::chrono::hours(12);

// The highest role in each workspace, by its handle. The empty handle is there for an operator.
std::map<std::string, Role> roles_of(const OidcPerson& person, std::span<const GroupGrant> grants) {
  std::map<std::string, Role> roles;
  for (const GroupGrant& grant : grants) {
    if (std::ranges::count(person.groups, grant.group) > 0)
      roles[grant.workspace] = std::max(roles[grant.workspace], grant.role);
  }
  return roles;
}

// A role that an owner gave is left alone.
void apply_roles(AccountChange& change, const User& user, std::map<std::string, Role> roles) {
  roles.erase("");
  for (const Membership& held : account_store::list_memberships(change.connection, user.id)) {
    const WorkspaceId workspace = held.workspace.id;
    if (!held.from_groups) {
      roles.erase(held.workspace.handle);
    } else if (!roles.contains(held.workspace.handle)) {
      std::ignore =
          change.remove_member(workspace, account_store::find_member(change.connection, workspace, user.id).value());
    }
  }
  // A workspace whose quota of members is full does not keep the user out of the others.
  for (const auto& [handle, role] : roles)
    std::ignore = change.set_member(change.workspace_with_handle(handle).id, user, role, true);
}

}  // namespace

Result<std::vector<GroupGrant>> parse_group_grants(const Settings& settings) {
  if (settings.oidc_issuer.empty() != settings.oidc_client_id.empty()) {
    return invalid("oidc.issuer", "The settings oidc.issuer and oidc.client_id must be given together.");
  }
  std::vector<GroupGrant> grants;
  for (const std::string_view item : settings.oidc_groups) {
    // A group's own name may have either sign in it.
    const std::size_t equals = item.rfind('=');
    const std::string_view given = item.substr(equals + 1);
    const std::size_t colon = given.rfind(':');
    const std::optional<Role> role = parse_role(given.substr(colon + 1));
    const std::string_view workspace = colon == std::string_view::npos ? "" : trim(given.substr(0, colon));
    if (equals == std::string_view::npos || equals == 0 || !role || (role == Role::operator_) != workspace.empty()) {
      return invalid("oidc.groups",
                     fmt::format("The setting oidc.groups cannot have \"{}\". Each item must be "
                                 "GROUP=WORKSPACE:ROLE, with viewer, editor or owner, or GROUP=operator.",
                                 item));
    }
    grants.push_back({std::string(trim(item.substr(0, equals))), std::string(workspace), *role});
  }
  return grants;
}

Result<Login> enter_by_oidc(AccountChange& change, const OidcPerson& person, std::span<const GroupGrant> grants,
                            std::string_view invitation, bool open_signup) {
  const std::map<std::string, Role> roles = roles_of(person, grants);
  const Result<Invitation> invited = find_open_invitation(change.connection, invitation, change.now);
  const std::optional<User> before = user_store::find_by_identity(change.connection, person.identity);
  if (!before && roles.empty() && !invited && !open_signup)
    return forbidden("No group or invitation lets this person in.");

  User user = before.value_or(User{});
  if (const Result<std::string> email = parse_email(person.email)) user.email = *email;
  if (const Result<std::string> name = parse_line(person.name, "name", kMaxNameCharacters); name && !before)
    user.name = *name;
  if (std::ranges::count(grants, Role::operator_, &GroupGrant::role) > 0) user.is_operator = roles.contains("");
  if (before) {
    const Status updated = change.update_user(*before, user);
    if (!updated) return forbidden("No group makes this person an operator any more. " + updated.error().message);
  } else if (const Status added = change.add_user(user, person.identity); !added) {
    return added.error();
  }
  apply_roles(change, user, roles);

  change.actor.user = user.id;
  // Someone who is a member already is logged in all the same.
  if (invited) std::ignore = change.accept_invitation(*invited, user);
  if (!before && account_store::list_memberships(change.connection, user.id).empty() &&
      (open_signup || user.is_operator)) {
    if (const Status added = add_own_workspace(change, user); !added) return added.error();
  }
  return Login{change.add_login(user.id, kLoginLifetime), user.id, kLoginLifetime};
}

}  // namespace curto
