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

// The setting url, or else the one that `listen` has.
Result<PublicUrl> public_url(const Settings& settings, Endpoint listen);

}  // namespace curto::commands
