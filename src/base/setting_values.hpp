#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.hpp"

// The kinds of value that settings have. Each returns nothing for text that is not of its kind.
namespace curto::setting_values {

std::optional<unsigned> number(std::string_view text, unsigned least, unsigned most);
std::optional<bool> boolean(std::string_view text);
// "256MB", "1 GB"; at least a megabyte.
std::optional<std::size_t> size(std::string_view text);
// "48h", "30d", "5 years".
std::optional<Duration> duration(std::string_view text, bool may_be_zero);
// "127.0.0.1:8080", "[::]:8080", "localhost:8080".
std::optional<Endpoint> endpoint(std::string_view text);
std::optional<Roles> roles(std::string_view text);
// Addresses, ranges, and the words loopback, private and none.
std::optional<std::vector<IpRange>> ranges(std::string_view text);
std::optional<log::Level> log_level(std::string_view text);

// Parts are separated by `separator` or by line breaks, which is how a TOML array arrives.
std::vector<std::string> list(std::string_view text, char separator);

}  // namespace curto::setting_values
