#include "accounts/profile_service.hpp"

#include "accounts/tokens.hpp"
#include "accounts/totp.hpp"
#include "base/text.hpp"
#include "store/account_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

// An operator may have reset the password while it was being checked.
Status check_still_proved(const User& user, const User& proved) {
  return user.password_hash == proved.password_hash
             ? Status{}
             : unauthenticated("The password has just been changed. Log in again.");
}

}  // namespace

Result<ProfileService::Profile> ProfileService::read(UserId user) {
  Result<Profile> profile = book_.read([&](Connection& connection) {
    return Profile{user_store::find_user(connection, user).value_or(User{}),
                   account_store::list_memberships(connection, user)};
  });
  return profile && profile->user.id == 0 ? unauthenticated("This account has been removed.") : profile;
}

// A login that was left open must not be enough to take the account over.
Result<User> ProfileService::prove(const Self& self, std::string_view password, const std::string& field) {
  const Result<Profile> profile = read(self.principal.user.value());
  if (!profile) return profile.error();
  if (profile->user.password_hash.empty())
    return forbidden("This account logs in at the OpenID provider, and has no password here.");
  // A login has tries of its own, as a known browser has.
  const std::string token = make_browser_token(profile->user, derive_token(self.login, "browser"));
  const Result<std::optional<User>> checked =
      checker_.check_password(profile->user.email, password, {.browser_token = token});
  if (!checked) return checked.error();
  return *checked ? Result<User>(**checked) : invalid(field, "The password is wrong.");
}

Result<User> ProfileService::edit(const Self& self, FunctionRef<Status(User&)> alter,
                                  std::span<const std::string> recovery_hashes) {
  return book_.change(self.principal, [&](AccountChange& change) -> Result<User> {
    const User before = user_store::find_user(change.connection, self.principal.user.value()).value();
    User after = before;
    if (const Status altered = alter(after); !altered) return altered.error();
    if (const Status updated = change.update_user(before, after, self.login); !updated) return updated.error();
    if (!recovery_hashes.empty()) user_store::set_recovery_codes(change.connection, after.id, recovery_hashes);
    return after;
  });
}

Status ProfileService::rename(const Self& self, std::string_view name) {
  const Result<std::string> checked = parse_line(name, "name", kMaxNameCharacters);
  if (!checked) return checked.error();
  return outcome(edit(self, [&](User& user) {
    user.name = *checked;
    return Status{};
  }));
}

Result<std::string> ProfileService::change_password(const Self& self, std::string_view current, std::string_view next) {
  const Result<User> proved = prove(self, current, "current_password");
  const Result<std::string> hash = proved ? checker_.hash_new(next) : proved.error();
  if (!hash) return hash.error();
  const Result<User> changed = edit(self, [&](User& user) {
    Status allowed = check_still_proved(user, *proved);
    user.password_hash = *hash;
    return allowed;
  });
  return changed ? Result<std::string>(make_browser_token(*changed, new_token())) : changed.error();
}

Result<User> ProfileService::begin_totp(const Self& self, std::string_view password) {
  Result<User> proved = prove(self, password, "password");
  if (!proved) return proved;
  return edit(self, [&](User& user) -> Status {
    if (user.has_totp()) return conflict("TOTP is on already. Turn it off first.");
    user.totp_secret = totp::new_secret();
    return check_still_proved(user, *proved);
  });
}

Result<std::vector<std::string>> ProfileService::confirm_totp(const Self& self, std::string_view code) {
  const auto [shown, hashes] = CredentialChecker::make_recovery_codes();
  std::string digits(code);
  std::erase(digits, ' ');
  const auto confirm = [&](User& user) -> Status {
    if (user.has_totp() || user.totp_secret.empty()) return conflict("No new TOTP secret is waiting to be confirmed.");
    user.totp_step = totp::match(user.totp_secret, digits, book_.now(), 0).value_or(0);
    return user.has_totp() ? Status{} : invalid("code", "The code is wrong. Check that the device's clock is right.");
  };
  const Result<User> confirmed = edit(self, confirm, hashes);
  return confirmed ? Result<std::vector<std::string>>(shown) : confirmed.error();
}

Status ProfileService::disable_totp(const Self& self, std::string_view password, std::string_view code) {
  const Result<User> proved = prove(self, password, "password");
  if (!proved) return proved.error();
  if (!proved->has_totp()) return conflict("TOTP is not on.");
  const Result<bool> right = checker_.check_code(proved->id, code);
  if (!right || !*right) return right ? invalid("code", "The code is wrong, or has been used.") : right.error();
  return outcome(edit(self, [&](User& user) {
    user.drop_totp();
    return check_still_proved(user, *proved);
  }));
}

}  // namespace curto
