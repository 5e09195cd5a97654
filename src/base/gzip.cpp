#include "base/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <string>

namespace curto {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;
constexpr uInt kUnpackedPieceBytes = 64 * 1024;

Error damaged_gzip() { return {.kind = ErrorKind::malformed, .message = "The gzip is damaged or cut short."}; }

Status inflate_pieces(std::string_view piece, NextPiece next, FunctionRef<Status(std::string_view)> on_piece) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  std::string text(kUnpackedPieceBytes, '\0');
  int state = Z_OK;
  for (; !piece.empty(); piece = next()) {
    stream.next_in = reinterpret_cast<const Bytef*>(piece.data());
    stream.avail_in = static_cast<uInt>(piece.size());
    do {
      // A file may be several joined together.
      if (state == Z_STREAM_END) inflateReset(&stream);
      stream.next_out = reinterpret_cast<Bytef*>(text.data());
      stream.avail_out = kUnpackedPieceBytes;
      state = inflate(&stream, Z_NO_FLUSH);
      if (state != Z_OK && state != Z_STREAM_END && state != Z_BUF_ERROR) return damaged_gzip();
      const std::string_view unpacked(text.data(), text.size() - stream.avail_out);
      if (Status taken = unpacked.empty() ? Status{} : on_piece(unpacked); !taken) return taken;
    } while (stream.avail_in > 0 || (stream.avail_out == 0 && state != Z_STREAM_END));
  }
  return state == Z_STREAM_END ? Status{} : damaged_gzip();
}

}  // namespace

Status read_unpacked(NextPiece next, FunctionRef<Status(std::string_view)> on_piece) {
  std::string_view piece = next();
  if (piece.starts_with("\x1F\x8B")) return inflate_pieces(piece, next, on_piece);
  for (; !piece.empty(); piece = next()) {
    if (Status taken = on_piece(piece); !taken) return taken;
  }
  return {};
}

}  // namespace curto
