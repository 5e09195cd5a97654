#include "accounts/entrance.hpp"

#include "accounts/tokens.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "store/account_store.hpp"
#include "store/key_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

constexpr Duration kLoginLifetime = std::chrono::days(30);
constexpr Duration kSetupLifetime = std::chrono::days(1);

Login open_login(AccountChange& change, const User& user) {
  return {change.add_login(user.id, kLoginLifetime), user.id, kLoginLifetime, make_browser_token(user, new_token())};
}

}  // namespace

Result<User> prepare_user(const NewUser& wanted, CredentialChecker& checker) {
  Result<std::string> email = parse_email(wanted.email);
  if (!email) return email.error();
  Result<std::string> name = parse_line(wanted.name, "name", kMaxNameCharacters);
  if (!name) return name.error();
  Result<std::string> hash = checker.hash_new(wanted.password);
  if (!hash) return hash.error();
  return User{{0, std::move(*email), std::move(*name)}, std::move(*hash), wanted.is_operator};
}

Result<Invitation> find_open_invitation(Connection& connection, std::string_view token, Time now) {
  std::optional<Invitation> invitation = key_store::find_invitation_by_hash(connection, sha256(token), now);
  if (invitation && current_role(connection, invitation->inviter, now) >= Role::owner) return std::move(*invitation);
  return not_found("This invitation has been used or revoked, or has expired. Ask for a new one.");
}

Status add_own_workspace(AccountChange& change, const User& user) {
  const Result<std::string> name = parse_workspace_name(user.name.empty() ? user.email : user.name, "name");
  const Workspace workspace = change.add_workspace(name ? *name : "Workspace", "");
  const Result<Member> owner = change.set_member(workspace.id, user, Role::owner);
  return owner ? Status{} : owner.error();
}

Result<bool> Entrance::needs_setup() {
  return book_.read([](Connection& connection) { return user_store::count_operators(connection) == 0; });
}

Result<std::optional<std::string>> Entrance::new_setup_token() {
  return book_.change({}, [](AccountChange& change) -> Result<std::optional<std::string>> {
    if (user_store::count_operators(change.connection) > 0) return std::optional<std::string>{};
    const std::string token = new_token();
    user_store::insert_setup_token(change.connection, sha256(token), change.now, change.now + kSetupLifetime);
    return std::optional(token);
  });
}

Result<Login> Entrance::set_up(const Principal& guest, std::string_view token, NewUser wanted) {
  wanted.is_operator = true;
  Result<User> user = prepare_user(wanted, checker_);
  if (!user) return user.error();
  return book_.change(guest, [&](AccountChange& change) -> Result<Login> {
    if (user_store::count_operators(change.connection) > 0) return conflict("This install is set up already. Log in.");
    if (!user_store::has_setup_token(change.connection, sha256(token), change.now)) {
      return forbidden("This set-up link is not valid, or is over a day old. Start curto again for a new one.",
                       "token");
    }
    if (const Status added = change.add_user(*user, user->email, true); !added) return added.error();
    const Result<Member> owner =
        change.set_member(change.workspace_with_handle(kDefaultWorkspace).id, *user, Role::owner);
    return owner ? Result<Login>(open_login(change, *user)) : owner.error();
  });
}

Result<Login> Entrance::sign_up(const Principal& guest, std::string_view invitation, const NewUser& wanted) {
  if (invitation.empty() && !open_signup_) return forbidden("Sign-up is closed. Ask an owner for an invitation.");
  Result<User> user = prepare_user(wanted, checker_);
  if (!user) return user.error();
  return book_.change(guest, [&](AccountChange& change) -> Result<Login> {
    // First, so that only someone who is invited can learn whether an address has an account.
    const Result<Invitation> open = find_open_invitation(change.connection, invitation, change.now);
    if (!open && !invitation.empty()) return open.error();
    Status joined = change.add_user(*user, user->email, true);
    if (joined && !open) joined = add_own_workspace(change, *user);
    if (!joined) return joined.error();
    const Result<Membership> accepted = open ? change.accept_invitation(*open, *user) : Membership{};
    return accepted ? Result<Login>(open_login(change, *user)) : accepted.error();
  });
}

Result<Login> Entrance::log_in(std::string_view email, std::string_view password, std::string_view code,
                               const Origin& origin) {
  const Error wrong = unauthenticated("The email address or the password is wrong.");
  const Result<std::optional<User>> checked = checker_.check_password(email, password, origin);
  if (!checked || !*checked) return checked ? wrong : checked.error();
  const User& user = **checked;
  if (user.has_totp()) {
    if (code.empty()) return unauthenticated("Enter the code from your authenticator, or a recovery code.", "code");
    const Result<bool> right = checker_.check_code(user.id, code);
    if (!right || !*right)
      return right ? unauthenticated("The code is wrong, or has been used.", "code") : right.error();
  }
  return book_.change({}, [&](AccountChange& change) -> Result<Login> {
    // The password may have been changed while it was being checked.
    const std::optional<User> present = user_store::find_user(change.connection, user.id);
    return present && present->password_hash == user.password_hash ? Result<Login>(open_login(change, user)) : wrong;
  });
}

Status Entrance::log_out(std::string_view token) {
  return book_.change({}, [&](AccountChange& change) {
    user_store::delete_login(change.connection, sha256(token));
    return Status{};
  });
}

Result<std::pair<Invitation, Workspace>> Entrance::look_at_invitation(std::string_view token) {
  Result<std::pair<Invitation, Workspace>> found = Error{};
  const Result<bool> read = book_.read([&](Connection& connection) {
    const Result<Invitation> open = find_open_invitation(connection, token, book_.now());
    const auto workspace = open ? account_store::find_workspace(connection, open->inviter.workspace) : std::nullopt;
    found = open ? decltype(found)({*open, workspace.value_or(Workspace{})}) : open.error();
    return true;
  });
  return read ? found : read.error();
}

Result<Membership> Entrance::accept_invitation(const Principal& login, std::string_view token) {
  return book_.change(login, [&](AccountChange& change) -> Result<Membership> {
    const Result<Invitation> open = find_open_invitation(change.connection, token, change.now);
    if (!open) return open.error();
    return change.accept_invitation(*open, user_store::find_user(change.connection, login.user.value()).value());
  });
}

}  // namespace curto
