#pragma once

#include "accounts/credential_checker.hpp"

namespace curto {

// What users do to their own account. Calls block.
class ProfileService {
 public:
  // One of the user's logins.
  struct Self {
    const Principal& principal;
    std::string_view login;
  };

  struct Profile {
    User user;
    std::vector<Membership> workspaces;
  };

  ProfileService(AccountBook& book, CredentialChecker& checker) : book_(book), checker_(checker) {}

  Result<Profile> read(UserId user);
  Status rename(const Self& self, std::string_view name);
  // Returns the browser's new token.
  Result<std::string> change_password(const Self& self, std::string_view current, std::string_view next);

  // Returns the user with a new secret, which does nothing until a code of it is confirmed.
  Result<User> begin_totp(const Self& self, std::string_view password);
  // Returns the recovery codes.
  Result<std::vector<std::string>> confirm_totp(const Self& self, std::string_view code);
  Status disable_totp(const Self& self, std::string_view password, std::string_view code);

 private:
  Result<User> prove(const Self& self, std::string_view password, const std::string& field);
  Result<User> edit(const Self& self, FunctionRef<Status(User&)> alter,
                    std::span<const std::string> recovery_hashes = {});

  AccountBook& book_;
  CredentialChecker& checker_;
};

}  // namespace curto
