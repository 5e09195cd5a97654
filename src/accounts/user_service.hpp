#pragma once

#include "accounts/entrance.hpp"

namespace curto {

// What operators do to users, by API or by command. Calls block, and none checks the actor's role.
class UserService {
 public:
  struct Edit {
    std::optional<bool> is_operator;
    std::optional<std::string> password;
    bool drop_totp = false;
  };

  // A workspace, by its handle, that a new user joins. It is made if it is absent.
  struct Joining {
    std::string handle;
    Role role;
  };

  UserService(AccountBook& book, CredentialChecker& checker) : book_(book), checker_(checker) {}

  Result<std::vector<User>> list(std::string_view search, IdPage page);
  Result<UserId> find(std::string_view email);
  Result<User> add(const Principal& actor, const NewUser& wanted, const std::optional<Joining>& joining = {});
  Result<User> edit(const Principal& actor, UserId id, const Edit& changes);
  Status remove(const Principal& actor, UserId id);

 private:
  AccountBook& book_;
  CredentialChecker& checker_;
};

}  // namespace curto
