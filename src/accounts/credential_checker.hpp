#pragma once

#include "accounts/account_book.hpp"
#include "accounts/guess_throttle.hpp"
#include "accounts/password_hasher.hpp"

namespace curto {

// Checks passwords and second factors, and limits guesses at them. Tries at an account are counted in the store, so
// the limit holds across nodes.
class CredentialChecker {
 public:
  CredentialChecker(Database& primary, PasswordHasher& hasher, const Clock& clock);

  // For calls that anyone can make and that cost a hash or a fetch. It does not block.
  Status admit_stranger(const IpAddress& address);

  // Nothing if it is wrong. An unknown address takes as long, and is limited in the same way.
  Result<std::optional<User>> check_password(std::string_view email, std::string_view password,
                                             const IpAddress& address);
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
