#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/ip_address.hpp"
#include "base/result.hpp"

namespace curto {

struct UrlHost {
  // As it stands in a URL: lower-case ASCII, dotted decimal, or IPv6 in brackets.
  std::string text;
  // Absent for a name.
  std::optional<IpAddress> address;
};

// The URL Standard's host parser, for http and https. `text` is valid UTF-8. An error names no field.
// One limit is ours: a name with anything but ASCII in it may have 2,048 bytes, eight times what DNS carries.
Result<UrlHost> parse_url_host(std::string_view text);

}  // namespace curto
