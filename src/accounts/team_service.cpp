#include "accounts/team_service.hpp"

#include "base/text.hpp"
#include "store/account_store.hpp"
#include "store/key_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

Error no_such_member() { return not_found("This workspace has no such member."); }

// A key that could make keys for its user could outlive its own revocation.
Status need_owner_or_login(const Principal& principal) {
  return principal.is_login() ? Status{} : need_role(principal, Role::owner);
}

}  // namespace

Result<std::vector<Member>> TeamService::members(const Principal& principal, IdPage page) {
  return book_.read(
      [&](Connection& connection) { return account_store::list_members(connection, principal.workspace, page); });
}

Result<Member> TeamService::set_role(const Principal& owner, UserId user, Role role) {
  return book_.change(owner, [&](AccountChange& change) -> Result<Member> {
    const std::optional<Member> member = account_store::find_member(change.connection, owner.workspace, user);
    return member ? change.set_member(owner.workspace, member->user, role) : no_such_member();
  });
}

Status TeamService::remove_member(const Principal& principal, UserId user) {
  const bool leaves = principal.is_login() && principal.user == user;
  if (Status allowed = leaves ? Status{} : need_role(principal, Role::owner); !allowed) return allowed;
  return book_.change(principal, [&](AccountChange& change) -> Status {
    const std::optional<Member> member = account_store::find_member(change.connection, principal.workspace, user);
    return member ? change.remove_member(principal.workspace, *member) : no_such_member();
  });
}

Result<std::vector<Invitation>> TeamService::invitations(const Principal& owner, IdPage page) {
  return book_.read([&](Connection& connection) {
    return key_store::list_invitations(connection, owner.workspace, page, book_.now());
  });
}

Result<std::string> TeamService::invite(const Principal& owner, Invitation& invitation) {
  Result<std::string> note = parse_line(invitation.note, "note", kMaxNameCharacters);
  if (!note) return note;
  invitation.note = *note;
  return book_.change(owner,
                      [&](AccountChange& change) -> Result<std::string> { return change.add_invitation(invitation); });
}

Status TeamService::revoke_invitation(const Principal& owner, std::int64_t id) {
  return book_.change(owner, [&](AccountChange& change) -> Status {
    const std::optional<Invitation> invitation = key_store::find_invitation(change.connection, id, change.now);
    if (!invitation || invitation->inviter.workspace != owner.workspace)
      return not_found("There is no such invitation.");
    change.revoke_invitation(*invitation);
    return {};
  });
}

Result<std::vector<ApiKey>> TeamService::keys(const Principal& principal, IdPage page) {
  if (const Status allowed = need_owner_or_login(principal); !allowed) return allowed.error();
  const std::optional<UserId> only = principal.role >= Role::owner ? std::nullopt : principal.user;
  return book_.read(
      [&](Connection& connection) { return key_store::list_keys(connection, principal.workspace, only, page); });
}

Result<std::string> TeamService::create_key(const Principal& principal, ApiKey& key) {
  if (const Status allowed = need_owner_or_login(principal); !allowed) return allowed.error();
  if (key.role > principal.role) return forbidden("A key cannot have a higher role than whoever makes it.", "role");
  if (key.expires_at && *key.expires_at <= book_.now()) return invalid("expires_at", "expires_at is in the past.");
  Result<std::string> name = parse_line(key.name, "name", kMaxNameCharacters);
  if (!name) return name;
  key.name = *name;
  key.workspace = principal.workspace;
  return book_.change(principal, [&](AccountChange& change) {
    if (principal.user) {
      const User user = user_store::find_user(change.connection, *principal.user).value();
      key.user = {user.id, user.email, user.name};
    }
    // A key that expires cannot make one that outlasts it.
    const auto maker = principal.key ? key_store::find_key(change.connection, *principal.key) : std::nullopt;
    if (maker && maker->expires_at) key.expires_at = std::min(key.expires_at.value_or(Time::max()), *maker->expires_at);
    return change.add_key(key);
  });
}

Status TeamService::revoke_key(const Principal& principal, KeyId id) {
  if (Status allowed = need_owner_or_login(principal); !allowed) return allowed;
  return book_.change(principal, [&](AccountChange& change) -> Status {
    const std::optional<ApiKey> key = key_store::find_key(change.connection, id);
    const bool is_own = key && key->user && key->user->id == principal.user;
    if (!key || key->workspace != principal.workspace || (principal.role < Role::owner && !is_own)) {
      return not_found("There is no such key.");
    }
    if (key->role == Role::operator_ && !principal.is_operator() && !is_own)
      return forbidden("Only an operator can revoke an operator's key.");
    change.revoke_key(*key);
    return {};
  });
}

}  // namespace curto
