#pragma once

#include "accounts/credential_checker.hpp"

namespace curto {

struct Login {
  std::string token;
  UserId user = 0;
  Duration lifetime{};
  // Empty for a user with no password.
  std::string browser_token;
};

struct NewUser {
  std::string email;
  std::string password;
  std::string name;
  bool is_operator = false;
};

// The user as it will be stored. Blocks, to hash the password.
Result<User> prepare_user(const NewUser& wanted, CredentialChecker& checker);

// An invitation that can still be accepted.
Result<Invitation> find_open_invitation(Connection& connection, std::string_view token, Time now);

// Gives a user who came by open sign-up a workspace of their own.
Status add_own_workspace(AccountChange& change, const User& user);

// The ways in with a password: set-up, sign-up, invitations and login. Calls block. `guest` has only a request's ID.
class Entrance {
 public:
  Entrance(AccountBook& book, CredentialChecker& checker, bool open_signup)
      : book_(book), checker_(checker), open_signup_(open_signup) {}

  Result<bool> needs_setup();
  // A token that makes the first operator, for a day. Nothing once there is an operator.
  Result<std::optional<std::string>> new_setup_token();

  Result<Login> set_up(const Principal& guest, std::string_view token, NewUser wanted);
  // `invitation` may be empty where sign-up is open.
  Result<Login> sign_up(const Principal& guest, std::string_view invitation, const NewUser& wanted);
  Result<Login> log_in(std::string_view email, std::string_view password, std::string_view code, const Origin& origin);
  Status log_out(std::string_view token);

  Result<std::pair<Invitation, Workspace>> look_at_invitation(std::string_view token);
  Result<Membership> accept_invitation(const Principal& login, std::string_view token);

 private:
  AccountBook& book_;
  CredentialChecker& checker_;
  bool open_signup_;
};

}  // namespace curto
