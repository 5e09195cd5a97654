#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/account.hpp"
#include "model/audit.hpp"
#include "model/workspace_policy.hpp"
#include "store/database.hpp"

namespace curto {

// What `key` may do now: no more than its user may.
std::optional<Role> current_role(Connection& connection, const ApiKey& key, Time now);
// The same for any principal, whatever role it had when it was checked.
std::optional<Role> current_role(Connection& connection, const Principal& principal, Time now);

// The steps of one transaction on accounts, under their lock. Each keeps the rules that span tables, and writes its
// own entries in the audit log. None checks the actor's role.
class AccountChange {
 public:
  AccountChange(Connection& transaction, Principal acting, Time time);

  // `handle` may be empty.
  Workspace add_workspace(std::string_view name, std::string_view handle);
  // Makes it if it is absent.
  Workspace workspace_with_handle(std::string_view handle);
  Workspace rename_workspace(const Workspace& workspace, std::string_view name);
  void erase_workspace(const Workspace& workspace);
  void set_quotas(WorkspaceId workspace, const Quotas& quotas);
  void set_alias_rules(WorkspaceId workspace, const AliasRules& rules);

  // Adds the member, within the quota, or changes the role. Neither of these lets the last owner go.
  Result<Member> set_member(WorkspaceId workspace, const UserName& user, Role role, bool from_groups = false);
  Status remove_member(WorkspaceId workspace, const Member& member);

  // Fills in `key`, and returns its secret.
  Result<std::string> add_key(ApiKey& key);
  void revoke_key(const ApiKey& key);

  // Fills in `invitation`, and returns its token.
  std::string add_invitation(Invitation& invitation);
  void revoke_invitation(const Invitation& invitation);
  Result<Membership> accept_invitation(const Invitation& invitation, const User& user);

  // Fills in `user`. With `by_themselves`, the user becomes the actor.
  Status add_user(User& user, std::string_view identity, bool by_themselves = false);
  // A new password, or TOTP turned on, ends every login but the one with the token `kept_login`.
  // Neither of these lets the last operator go.
  Status update_user(const User& before, const User& after, std::string_view kept_login = {});
  Status remove_user(const User& user);

  // Returns its token.
  std::string add_login(UserId user, Duration lifetime);

  Connection& connection;
  Principal actor;
  const Time now;

 private:
  // `before` and `after` are things that to_json() takes, or nullptr.
  void record(WorkspaceId workspace, AuditAction action, std::int64_t subject, const auto& before, const auto& after);
  Status check_not_last_owner(WorkspaceId workspace, const Member& member);
  // Revokes the keys and invitations that `user` may no longer have.
  void revoke_grants_of(UserId user);
  void revoke_invitations_by(const Principal& inviter);
};

}  // namespace curto
