#include "accounts/credential_checker.hpp"

#include <fmt/core.h>

#include "accounts/tokens.hpp"
#include "accounts/totp.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "store/account_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

constexpr Duration kWindow = std::chrono::minutes(15);
constexpr std::int64_t kTriesFromOneOrigin = 10;
// Far more, so that one stranger cannot keep an account's owner out of a new browser.
constexpr std::int64_t kTriesAtAnAccount = 100;
constexpr std::int64_t kTriesAtACode = 10;
constexpr unsigned kStrangersCallsAMinute = 60;
constexpr int kRecoveryCodes = 10;

// People add spaces, and may change the case.
std::string tidy(std::string_view code) {
  std::string plain = to_lower(code);
  std::erase_if(plain, [](char c) { return c == ' ' || c == '-'; });
  return plain;
}

struct Tries {
  std::string subject;
  std::int64_t allowed;
};

std::vector<Tries> limits_on(const std::string& identity, const std::optional<User>& user, const Origin& origin) {
  const std::string_view token = origin.browser_token;
  if (user && same_secret(token, make_browser_token(*user, token.substr(0, token.find('.'))))) {
    return {{fmt::format("browser {}", token), kTriesFromOneOrigin}};
  }
  return {{identity + " " + network_of(origin.address), kTriesFromOneOrigin}, {identity, kTriesAtAnAccount}};
}

}  // namespace

// The hash's salt is the secret, so a new password ends every earlier token.
std::string make_browser_token(const User& user, std::string_view seed) {
  return fmt::format("{}.{}", seed, to_base64(hmac_sha256(user.password_hash, seed)));
}

CredentialChecker::CredentialChecker(Database& primary, PasswordHasher& hasher, const Clock& clock)
    : primary_(primary),
      hasher_(hasher),
      clock_(clock),
      strangers_({kStrangersCallsAMinute, kStrangersCallsAMinute, std::chrono::minutes(1)}) {}

Status CredentialChecker::admit_stranger(const IpAddress& address) {
  return strangers_.admit(network_of(address), address, clock_.now());
}

Status CredentialChecker::count_guess(std::string_view subject, std::int64_t allowed) {
  const Time now = clock_.now();
  user_store::Guesses guesses;
  Status counted = primary_.apply([&](Connection& connection) {
    connection.lock("guesses");
    guesses = user_store::count_guess(connection, sha256(subject), now, kWindow);
  });
  return counted && guesses.tries > allowed ? too_many_guesses(guesses.ends_at - now) : counted;
}

Result<std::optional<User>> CredentialChecker::check_password(std::string_view email, std::string_view password,
                                                              const Origin& origin) {
  const Result<std::string> identity = parse_email(email);
  if (!identity) return std::optional<User>{};
  auto user =
      primary_.fetch([&](Connection& connection) { return user_store::find_by_identity(connection, *identity); });
  if (!user) return user;
  const std::vector<Tries> limits = limits_on(*identity, *user, origin);
  for (const auto& [subject, allowed] : limits) {
    if (const Status counted = count_guess(subject, allowed); !counted) return counted.error();
  }

  const Result<bool> right = hasher_.verify(*user ? (*user)->password_hash : "", password);
  if (!right) return right.error();
  if (!*right) return std::optional<User>{};
  const Status forgiven = primary_.apply([&](Connection& connection) {
    connection.lock("guesses");
    for (const Tries& tries : limits) user_store::forget_guesses(connection, sha256(tries.subject));
  });
  return forgiven ? user : forgiven.error();
}

Result<bool> CredentialChecker::check_code(UserId user, std::string_view code) {
  const std::string subject = fmt::format("code {}", user);
  if (const Status allowed = count_guess(subject, kTriesAtACode); !allowed) return allowed.error();
  bool right = false;
  const Status checked = primary_.apply([&](Connection& connection) {
    // Under the lock, so that a code works once even when it is sent to two nodes.
    account_store::lock(connection);
    std::optional<User> found = user_store::find_user(connection, user);
    if (!found || !found->has_totp()) return;
    const std::optional<std::int64_t> step =
        totp::match(found->totp_secret, tidy(code), clock_.now(), found->totp_step);
    found->totp_step = step.value_or(found->totp_step);
    if (step) user_store::update_user(connection, *found);
    right = step || user_store::spend_recovery_code(connection, user, sha256(tidy(code)));
    if (right) user_store::forget_guesses(connection, sha256(subject));
  });
  return checked ? Result<bool>(right) : checked.error();
}

Result<std::string> CredentialChecker::hash_new(std::string_view password) {
  const Status fit = check_new_password(password);
  return fit ? hasher_.hash(password) : fit.error();
}

std::pair<std::vector<std::string>, std::vector<std::string>> CredentialChecker::make_recovery_codes() {
  std::vector<std::string> shown;
  std::vector<std::string> hashes;
  for (int i = 0; i < kRecoveryCodes; ++i) {
    const std::string code = to_lower(totp::to_text(random_bytes(10)));
    shown.push_back(code.substr(0, 8) + "-" + code.substr(8));
    hashes.push_back(sha256(code));
  }
  return {shown, hashes};
}

}  // namespace curto
