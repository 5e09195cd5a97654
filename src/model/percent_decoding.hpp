#pragma once

#include <cstdint>
#include <string_view>

#include "base/text.hpp"

namespace curto {

// One step of percent_decode(), for callers that may not allocate. `text` is not empty.
inline char take_decoded_byte(std::string_view& text) {
  const char first = text.front();
  const auto byte = first == '%' && text.size() > 2 ? parse_integer<std::uint8_t>(text.substr(1, 2), 16) : std::nullopt;
  text.remove_prefix(byte ? 3 : 1);
  return byte ? static_cast<char>(*byte) : first;
}

}  // namespace curto
