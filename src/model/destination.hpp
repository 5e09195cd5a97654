#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace curto {

// Once serialised.
constexpr std::size_t kMaxDestinationBytes = 16384;

struct Destination {
  // The URL Standard's serialisation: what is stored, and sent as Location.
  std::string url;
  // As in `url`, less any trailing dot.
  std::string host;
  // Absent where it is the scheme's default.
  std::optional<std::uint16_t> port;
};

// Applies every rule for a destination but the one against curto's own domains. `allow_private` admits special
// addresses and internal names. Only the text is judged: no name is resolved. Errors name the field `long_url`.
Result<Destination> parse_destination(std::string_view text, bool allow_private);

}  // namespace curto
