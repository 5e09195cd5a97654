#pragma once

#include <span>
#include <string_view>

#include "base/settings.hpp"

namespace curto {

// One row gives a setting its flag, its environment variable, its TOML key and its help.
struct Setting {
  std::string_view name;
  std::string_view default_value;
  std::string_view help;
  // Finishes "It must be ...".
  std::string_view expected;
  // False for a value that is not as expected.
  bool (*assign)(Settings& settings, std::string_view value);
  // Its value is never printed, and NAME_file reads it from a file.
  bool is_secret = false;
};

std::span<const Setting> settings_table();

}  // namespace curto
