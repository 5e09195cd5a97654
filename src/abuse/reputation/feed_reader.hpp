#pragma once

#include <cstdint>
#include <string_view>

#include "abuse/reputation/canonical_url.hpp"
#include "abuse/reputation/feed_lines.hpp"

namespace curto {

constexpr std::int64_t kMaxFeedEntries = 20'000'000;

struct FeedEntry {
  CanonicalUrl url;
  // From a hosts file, whose names do not stand for their subdomains.
  bool is_exact_host = false;
};

struct FeedSummary {
  std::int64_t entries = 0;
  // Lines that are neither an entry, a comment nor blank.
  std::int64_t skipped = 0;
  std::int64_t first_skipped_line = 0;
};

// Reads a list of URLs or hosts, a hosts file, or CSV as URLhaus and PhishTank write it, in constant memory.
// It fails for HTML and JSON, where every line was skipped, and past 20 million entries.
Result<FeedSummary> read_feed(NextPiece next, FunctionRef<void(const FeedEntry&)> on_entry);
Result<FeedSummary> read_feed(std::string_view bytes, FunctionRef<void(const FeedEntry&)> on_entry);

}  // namespace curto
