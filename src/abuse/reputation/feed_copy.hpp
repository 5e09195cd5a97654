#pragma once

#include <filesystem>
#include <vector>

#include "abuse/reputation/feed_reader.hpp"
#include "abuse/reputation/list_key.hpp"
#include "base/time.hpp"

namespace curto {

// As it is sent or stored, and once it is unpacked.
constexpr std::size_t kMaxFeedBytes = std::size_t{2} << 30U;
Error feed_too_large();

// One reading of a feed.
struct FeedCopy {
  // Sorted.
  std::vector<ListKey> keys;
  // Of the entries that have a query.
  std::vector<ListKey> query_hosts;
  FeedSummary summary;
  // Of the file, and so the same on every node.
  std::uint32_t checksum = 0;
  Time read_at;
};

// A file that is past a limit is refused before any of it is parsed.
Result<FeedCopy> read_feed_copy(const std::filesystem::path& path);

}  // namespace curto
