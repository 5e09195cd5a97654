#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "model/url_host.hpp"

namespace curto {

struct Url {
  // The whole serialisation, all of it visible ASCII.
  std::string href;
  UrlHost host;
  // Absent where it is the scheme's default.
  std::optional<std::uint16_t> port;
  bool has_credentials = false;
};

// Parses an absolute http or https URL as the WHATWG URL Standard does, in linear time. An error names no field.
Result<Url> parse_url(std::string_view text);

// What the URL Standard parses of `text`: all but the spaces and controls around it, and the tabs and line breaks in
// it. The result points into `text` or `buffer`.
std::string_view strip_url_whitespace(std::string_view text, std::string& buffer);

}  // namespace curto
