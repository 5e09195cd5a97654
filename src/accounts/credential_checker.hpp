#pragma once

#include "accounts/account_book.hpp"
#include "accounts/guess_throttle.hpp"
#include "accounts/password_hasher.hpp"

namespace curto {

// Where a password comes from.
struct Origin {
  IpAddress address;
  // What the browser was given at its last login, if anything.
  std::string_view browser_token;
};

// Shows that its holder has logged in with the user's present password. `seed` is random, and has no dot.
std::string make_browser_token(const User& user, std::string_view seed);

// Checks passwords and second factors, and limits guesses at them. Tries at an account are counted in the store, so
// the limit holds across nodes.
class CredentialChecker {
 public:
  CredentialChecker(Database& primary, PasswordHasher& hasher, const Clock& clock);

  // For calls that anyone can make and that cost a hash or a fetch. It does not block.
  Status admit_stranger(const IpAddress& address);

  // Nothing if it is wrong. An unknown address takes as long, and is limited in the same way.
  // A browser with the user's token has tries of its own, so strangers' guesses cannot lock it out.
  Result<std::optional<User>> check_password(std::string_view email, std::string_view password, const Origin& origin);
  // A TOTP code or a recovery code. A right one is spent.
  Result<bool> check_code(UserId user, std::string_view code);

  // The hash of a password that is fit to be a new one.
  Result<std::string> hash_new(std::string_view password);

  // As they are shown, and as they are stored.
  static std::pair<std::vector<std::string>, std::vector<std::string>> make_recovery_codes();

 private:
  Status count_guess(std::string_view subject, std::int64_t allowed);

  Database& primary_;
  PasswordHasher& hasher_;
  const Clock& clock_;
  GuessThrottle strangers_;
};

}  // namespace curto
