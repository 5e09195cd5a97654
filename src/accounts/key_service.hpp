#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/time.hpp"
#include "model/principal.hpp"
#include "store/database.hpp"

namespace curto {

constexpr std::string_view kDefaultWorkspace = "default";

// API keys. Only their SHA-256 is stored: a key is 160 random bits, so a slow hash would add nothing.
class KeyService {
 public:
  KeyService(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  // Makes the workspace if it is absent. Returns the key, which cannot be shown again.
  Result<std::string> create(std::string_view workspace, Role role);
  // For commands, which need no key. Makes the workspace if it is absent.
  Result<Principal> operator_in(std::string_view workspace);
  Result<bool> has_keys();

  Result<Principal> authenticate(std::string_view key);
  // What authenticate() found in the last half second. It does not block, so an event loop may call it.
  std::optional<Principal> recall(std::string_view key);

 private:
  struct Remembered {
    Principal principal;
    Time at;
  };

  Result<WorkspaceId> in_workspace(std::string_view name, FunctionRef<void(Connection&, WorkspaceId)> work);

  Database& database_;
  const Clock& clock_;
  std::mutex mutex_;
  std::unordered_map<std::string, Remembered> remembered_;
};

}  // namespace curto
