#include "backends/cdn/log_body.hpp"

#include <string>
#include <utility>

#include "base/gzip.hpp"
#include "base/text.hpp"

namespace curto::cdn {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20U;
constexpr std::size_t kMostUnpackedBytes = 128 * kMegabyte;

Error too_large(std::string message) { return {.kind = ErrorKind::too_large, .message = std::move(message)}; }

}  // namespace

Status for_each_log_line(std::string_view body, FunctionRef<Status(std::string_view)> on_line) {
  std::string line;
  std::size_t total = 0;
  const auto on_piece = [&](std::string_view piece) -> Status {
    total += piece.size();
    if (total > kMostUnpackedBytes) return too_large("Once unpacked, the batch is past the limit of 128 MB.");
    while (!piece.empty()) {
      const bool ends = piece.find('\n') != std::string_view::npos;
      line += take_until(piece, '\n');
      if (line.size() > kMegabyte) return too_large("A line of the batch is past the limit of 1 MB.");
      if (!ends) break;
      if (Status taken = on_line(trim(line)); !taken) return taken;
      line.clear();
    }
    return {};
  };
  const Status read = read_unpacked([&body] { return std::exchange(body, {}); }, on_piece);
  return read ? on_line(trim(line)) : read;
}

}  // namespace curto::cdn
