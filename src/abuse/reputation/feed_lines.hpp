#pragma once

#include <string_view>

#include "base/gzip.hpp"

namespace curto {

// Gives each line of a text file, which may be gzipped or start with a byte-order mark. A line of over 64 KB comes as a
// single zero byte. It stops at the first error of `on_line`.
Status read_lines(NextPiece next, FunctionRef<Status(std::string_view)> on_line);

}  // namespace curto
