#pragma once

#include <optional>
#include <string_view>

#include "model/account.hpp"
#include "store/database.hpp"

namespace curto {

// Checks the tokens in login cookies. People make few calls, so each one asks the store, and a login that has ended
// stops on every node at once.
class LoginService {
 public:
  LoginService(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  // `workspace` is the one that the call picks, or kNoWorkspace. None means the user's only one.
  Result<Principal> authenticate(std::string_view token, std::optional<WorkspaceId> workspace);

 private:
  Database& database_;
  const Clock& clock_;
};

}  // namespace curto
