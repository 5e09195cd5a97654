#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace curto {

// `destination` with a visitor's `extra` path, as it was sent, at the end of its own. Nothing if that could lead out
// of the destination's path on any server: by dot segments in any spelling, with backslashes, or encoded twice.
std::optional<std::string> with_extra_path(std::string_view destination, std::string_view extra);

}  // namespace curto
