#pragma once

#include <string_view>

#include "base/function_ref.hpp"
#include "base/result.hpp"

namespace curto {

// Gives the next piece of a file, which lasts until the next call, and an empty one at the end. The first piece has at
// least four bytes if the file does.
using NextPiece = FunctionRef<std::string_view()>;

// Gives `on_piece` the file's content, unpacked if it is gzipped, until that fails. No piece is empty.
Status read_unpacked(NextPiece next, FunctionRef<Status(std::string_view)> on_piece);

}  // namespace curto
