#pragma once

#include <map>
#include <string>

#include "base/result.hpp"
#include "base/settings.hpp"

namespace curto {

using TextMap = std::map<std::string, std::string, std::less<>>;

// Names the TOML file. It is a flag and an environment variable, and no setting.
constexpr std::string_view kConfigFlag = "config";
constexpr std::string_view kSystemConfig = "/etc/curto/curto.toml";
constexpr std::string_view kFileSuffix = "_file";

// CURTO_LIMITS_CREATE_PER_MINUTE for limits.create_per_minute.
std::string variable_name(std::string_view setting);

// A flag beats the environment, which beats the TOML file, which beats the default. `flags` are named as in TOML.
// An unknown key or a bad value is an error that names it.
Result<Settings> load_settings(const TextMap& flags, const TextMap& environment);

}  // namespace curto
