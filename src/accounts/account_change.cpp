#include "accounts/account_change.hpp"

#include <fmt/core.h>
#include <boost/json/serialize.hpp>

#include "accounts/account_json.hpp"
#include "accounts/tokens.hpp"
#include "base/crypto.hpp"
#include "store/account_store.hpp"
#include "store/audit_store.hpp"
#include "store/key_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

// Lets secret scanners, and people, tell what a key is for.
constexpr std::string_view kKeyPrefix = "curto_";
constexpr std::size_t kKeyBytes = 20;
constexpr std::size_t kHintCharacters = 4;
constexpr Duration kInvitationLifetime = std::chrono::days(7);

std::optional<std::string> json_text(std::nullptr_t /*nothing*/) { return std::nullopt; }
std::optional<std::string> json_text(const auto& thing) { return boost::json::serialize(to_json(thing)); }

Status check_not_last_operator(Connection& connection, const User& user) {
  if (!user.is_operator || user_store::count_operators(connection) > 1) return {};
  return conflict("This is the last operator. Make another user one first.");
}

}  // namespace

std::optional<Role> current_role(Connection& connection, const ApiKey& key, Time now) {
  if (key.expires_at && *key.expires_at <= now) return std::nullopt;
  if (!key.user) return key.role;
  const std::optional<Role> of_user = account_store::role_of(connection, key.user->id, key.workspace);
  return of_user ? std::optional(std::min(*of_user, key.role)) : std::nullopt;
}

std::optional<Role> current_role(Connection& connection, const Principal& principal, Time now) {
  if (principal.is_command()) return principal.role;
  if (principal.key) {
    const std::optional<ApiKey> key = key_store::find_key(connection, *principal.key);
    return key ? current_role(connection, *key, now) : std::nullopt;
  }
  if (principal.workspace != kNoWorkspace)
    return account_store::role_of(connection, *principal.user, principal.workspace);
  const std::optional<User> user = user_store::find_user(connection, *principal.user);
  return user ? std::optional(user->is_operator ? Role::operator_ : Role::viewer) : std::nullopt;
}

AccountChange::AccountChange(Connection& transaction, Principal acting, Time time)
    : connection(transaction), actor(std::move(acting)), now(time) {
  account_store::lock(connection);
}

void AccountChange::record(WorkspaceId workspace, AuditAction action, std::int64_t subject, const auto& before,
                           const auto& after) {
  Principal there = actor;
  there.workspace = workspace;
  audit_store::append(connection, there, {action, subject, json_text(before), json_text(after)}, now);
}

Workspace AccountChange::add_workspace(std::string_view name, std::string_view handle) {
  Workspace workspace = account_store::insert_workspace(connection, name, handle, now);
  record(workspace.id, AuditAction::workspace_created, workspace.id, nullptr, workspace);
  return workspace;
}

Workspace AccountChange::workspace_with_handle(std::string_view handle) {
  const std::optional<Workspace> known = account_store::find_by_handle(connection, handle);
  return known ? *known : add_workspace(handle, handle);
}

Workspace AccountChange::rename_workspace(const Workspace& workspace, std::string_view name) {
  if (name == workspace.name) return workspace;
  Workspace renamed = workspace;
  renamed.name = name;
  account_store::rename_workspace(connection, workspace.id, name);
  record(workspace.id, AuditAction::workspace_renamed, workspace.id, workspace, renamed);
  return renamed;
}

void AccountChange::erase_workspace(const Workspace& workspace) {
  account_store::erase_workspace(connection, workspace.id, now);
  audit_store::clear_some(connection, workspace.id);
  record(kNoWorkspace, AuditAction::workspace_erased, workspace.id, workspace, nullptr);
}

void AccountChange::set_quotas(WorkspaceId workspace, const Quotas& quotas) {
  const account_store::StoredPolicy old = account_store::read_policy(connection, workspace);
  if (old.quotas == quotas) return;
  account_store::write_policy(connection, workspace, {quotas, old.aliases});
  record(workspace, AuditAction::policy_edited, workspace, old.quotas, quotas);
}

void AccountChange::set_alias_rules(WorkspaceId workspace, const AliasRules& rules) {
  const account_store::StoredPolicy old = account_store::read_policy(connection, workspace);
  if (old.aliases == rules) return;
  account_store::write_policy(connection, workspace, {old.quotas, rules});
  record(workspace, AuditAction::policy_edited, workspace, old.aliases, rules);
}

Status AccountChange::check_not_last_owner(WorkspaceId workspace, const Member& member) {
  // What the provider's groups take away must go, even if an operator then has to name another owner.
  if (member.from_groups && actor.is_command()) return {};
  if (member.role != Role::owner || account_store::count_owners(connection, workspace) > 1) return {};
  return conflict(fmt::format("This is the last owner of the workspace {}. Make another member an owner, or erase it.",
                              account_store::find_workspace(connection, workspace).value().name));
}

Result<Member> AccountChange::set_member(WorkspaceId workspace, const UserName& user, Role role, bool from_groups) {
  const std::optional<Member> before = account_store::find_member(connection, workspace, user.id);
  if (before && before->role == role) return *before;
  const Status allowed = before ? check_not_last_owner(workspace, *before)
                                : check_quota(account_store::read_policy(connection, workspace).quotas.members,
                                              account_store::count_members(connection, workspace), "members");
  if (!allowed) return allowed.error();
  const Member member{user, role, from_groups, before ? before->joined_at : now};
  account_store::put_member(connection, workspace, member);
  if (before) {
    record(workspace, AuditAction::member_edited, user.id, *before, member);
    revoke_grants_of(user.id);
  } else {
    record(workspace, AuditAction::member_added, user.id, nullptr, member);
  }
  return member;
}

Status AccountChange::remove_member(WorkspaceId workspace, const Member& member) {
  if (Status allowed = check_not_last_owner(workspace, member); !allowed) return allowed;
  account_store::delete_member(connection, workspace, member.user.id);
  record(workspace, AuditAction::member_removed, member.user.id, member, nullptr);
  revoke_grants_of(member.user.id);
  return {};
}

void AccountChange::revoke_grants_of(UserId user) {
  for (const ApiKey& key : key_store::list_keys_of(connection, user)) {
    if (!account_store::role_of(connection, user, key.workspace)) revoke_key(key);
  }
  revoke_invitations_by({.user = user});
}

void AccountChange::revoke_invitations_by(const Principal& inviter) {
  for (const Invitation& invitation : key_store::list_invitations_by(connection, inviter, now)) {
    if (current_role(connection, invitation.inviter, now) < Role::owner) revoke_invitation(invitation);
  }
}

Result<std::string> AccountChange::add_key(ApiKey& key) {
  const Status room = check_quota(account_store::read_policy(connection, key.workspace).quotas.keys,
                                  key_store::count_working_keys(connection, key.workspace, now), "keys");
  // A quota must not keep the operator's own command from making a key.
  if (!room && !actor.is_command()) return room.error();
  std::string secret = std::string(kKeyPrefix) + to_hex(random_bytes(kKeyBytes));
  key.hint = secret.substr(secret.size() - kHintCharacters);
  key.created_at = now;
  key_store::insert_key(connection, key, sha256(secret));
  record(key.workspace, AuditAction::key_created, key.id, nullptr, key);
  return secret;
}

void AccountChange::revoke_key(const ApiKey& key) {
  key_store::revoke_key(connection, key.id);
  record(key.workspace, AuditAction::key_revoked, key.id, key, nullptr);
  revoke_invitations_by({.key = key.id});
}

std::string AccountChange::add_invitation(Invitation& invitation) {
  std::string token = new_token();
  invitation.inviter = actor;
  invitation.created_at = now;
  invitation.expires_at = now + kInvitationLifetime;
  if (const auto key = actor.key ? key_store::find_key(connection, *actor.key) : std::nullopt; key && key->expires_at) {
    invitation.expires_at = std::min(invitation.expires_at, *key->expires_at);
  }
  key_store::insert_invitation(connection, invitation, sha256(token));
  record(actor.workspace, AuditAction::invitation_created, invitation.id, nullptr, invitation);
  return token;
}

void AccountChange::revoke_invitation(const Invitation& invitation) {
  key_store::delete_invitation(connection, invitation.id);
  record(invitation.inviter.workspace, AuditAction::invitation_revoked, invitation.id, invitation, nullptr);
}

Result<Membership> AccountChange::accept_invitation(const Invitation& invitation, const User& user) {
  const WorkspaceId workspace = invitation.inviter.workspace;
  if (account_store::find_member(connection, workspace, user.id))
    return conflict("You are a member of this workspace already.");
  if (const Result<Member> member = set_member(workspace, user, invitation.role); !member) return member.error();
  key_store::delete_invitation(connection, invitation.id);
  record(workspace, AuditAction::invitation_accepted, invitation.id, invitation, nullptr);
  return Membership{account_store::find_workspace(connection, workspace).value(), invitation.role};
}

Status AccountChange::add_user(User& user, std::string_view identity, bool by_themselves) {
  if (user_store::find_by_identity(connection, identity))
    return conflict("There is an account with this email address already.", "email");
  user.created_at = now;
  user_store::insert_user(connection, user, identity);
  if (by_themselves) actor.user = user.id;
  if (user.is_operator) user_store::delete_setup_tokens(connection);
  record(kNoWorkspace, AuditAction::user_created, user.id, nullptr, user);
  return {};
}

Status AccountChange::update_user(const User& before, const User& after, std::string_view kept_login) {
  if (Status allowed = after.is_operator ? Status{} : check_not_last_operator(connection, before); !allowed)
    return allowed;
  user_store::update_user(connection, after);
  const bool new_password = before.password_hash != after.password_hash;
  if (new_password) record(kNoWorkspace, AuditAction::user_password_changed, after.id, nullptr, nullptr);
  if (before.has_totp() != after.has_totp()) {
    const auto action = after.has_totp() ? AuditAction::user_totp_enabled : AuditAction::user_totp_disabled;
    record(kNoWorkspace, action, after.id, nullptr, nullptr);
    user_store::set_recovery_codes(connection, after.id, {});
  }
  if (new_password || (after.has_totp() && !before.has_totp()))
    user_store::delete_logins(connection, after.id, sha256(kept_login));
  if (before.is_operator != after.is_operator || before.name != after.name || before.email != after.email) {
    record(kNoWorkspace, AuditAction::user_edited, after.id, before, after);
  }
  if (before.is_operator && !after.is_operator) revoke_grants_of(after.id);
  if (after.is_operator && !before.is_operator) user_store::delete_setup_tokens(connection);
  return {};
}

Status AccountChange::remove_user(const User& user) {
  if (Status allowed = check_not_last_operator(connection, user); !allowed) return allowed;
  for (const Membership& membership : account_store::list_memberships(connection, user.id)) {
    const WorkspaceId workspace = membership.workspace.id;
    Status removed = remove_member(workspace, account_store::find_member(connection, workspace, user.id).value());
    if (!removed) return removed;
  }
  user_store::remove_user(connection, user.id);
  record(kNoWorkspace, AuditAction::user_removed, user.id, user, nullptr);
  revoke_grants_of(user.id);
  return {};
}

std::string AccountChange::add_login(UserId user, Duration lifetime) {
  std::string token = new_token();
  user_store::insert_login(connection, sha256(token), user, now, now + lifetime);
  return token;
}

}  // namespace curto
