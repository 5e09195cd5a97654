#include "abuse/reputation/feed_copy.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>

namespace curto {
namespace {

constexpr std::size_t kPieceBytes = 64 * std::size_t{1024};

Error unreadable(std::error_code cause) { return unavailable(fmt::format("It cannot be read: {}.", cause.message())); }

std::int64_t count_of(char byte, std::string_view text) {
  std::int64_t count = 0;
  for (std::size_t at = 0; (at = text.find(byte, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

// Counting is far quicker than parsing.
Status check_size(NextPiece next) {
  std::size_t bytes = 0;
  std::int64_t line_feeds = 0;
  std::int64_t returns = 0;
  return read_unpacked(next, [&](std::string_view piece) -> Status {
    bytes += piece.size();
    line_feeds += count_of('\n', piece);
    returns += count_of('\r', piece);
    if (std::max(line_feeds, returns) > kMaxFeedEntries) {
      return invalid({}, "It has more than the limit of 20 million lines.");
    }
    return bytes > kMaxFeedBytes ? feed_too_large() : Status{};
  });
}

}  // namespace

Error feed_too_large() { return invalid({}, "It is larger than the limit of 2 GB."); }

Result<FeedCopy> read_feed_copy(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return unreadable(error);
  if (size > kMaxFeedBytes) return feed_too_large();
  std::ifstream file(path, std::ios::binary);
  if (!file) return unreadable({errno, std::generic_category()});
  std::string buffer(kPieceBytes, '\0');
  const auto next = [&] {
    const auto count = static_cast<std::size_t>(file.read(buffer.data(), std::ssize(buffer)).gcount());
    return std::string_view(buffer).substr(0, count);
  };
  if (const Status fits = check_size(next); !fits) return fits.error();
  file.clear();
  file.seekg(0);

  FeedCopy copy;
  const auto next_summed = [&] {
    const std::string_view piece = next();
    copy.checksum = crc32_z(copy.checksum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    return piece;
  };
  const Result<FeedSummary> summary = read_feed(NextPiece(next_summed), [&copy](const FeedEntry& entry) {
    copy.keys.push_back(entry.is_exact_host ? exact_host_key(entry.url.host) : list_key(entry.url));
    if (entry.url.has_query()) copy.query_hosts.push_back(exact_host_key(entry.url.host));
  });
  if (file.bad()) return unreadable({errno, std::generic_category()});
  if (!summary) return summary.error();
  copy.summary = *summary;
  std::ranges::sort(copy.keys);
  std::ranges::sort(copy.query_hosts);
  copy.query_hosts.erase(std::ranges::unique(copy.query_hosts).begin(), copy.query_hosts.end());
  copy.query_hosts.shrink_to_fit();
  return copy;
}

}  // namespace curto
