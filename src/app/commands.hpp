#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "base/settings.hpp"
#include "model/public_url.hpp"

// The commands use the same services as the API, on the store itself, whether or not a server runs.
// They print their result, and nothing else, on standard output.
namespace curto::commands {

// Until SIGTERM or SIGINT.
Status serve(const Settings& settings);

Status shorten(const Settings& settings, const std::string& destination, const std::optional<std::string>& alias);

Status create_key(const Settings& settings, const std::optional<std::string>& workspace,
                  const std::optional<std::string>& role);

struct UserFlags {
  std::string email;
  bool is_operator = false;
  std::optional<std::string> workspace;
  std::string role = "editor";
  bool drop_totp = false;
};
// Both print a new random password, so that none stands in a shell's history.
Status add_user(const Settings& settings, const UserFlags& flags);
Status reset_user(const Settings& settings, const UserFlags& flags);

// The setting url, or else the one that `listen` has.
Result<PublicUrl> public_url(const Settings& settings, Endpoint listen);

}  // namespace curto::commands
