#pragma once

#include <deque>
#include <string>
#include <vector>

#include "links/code_allocator.hpp"
#include "transfer/import/record.hpp"
#include "transfer/spool.hpp"

// A commit on SQLite writes, twice, each page that it touched. Random codes touch a page of their index each, once that
// is large. So a large file is dealt into ranges of codes, and is written one range after another. Within a range the
// file's order is kept, since the indexes of IDs and of age follow that.
namespace curto::transfer {

// An even sample of a file's codes.
class CodeSample {
 public:
  void add(const Record& record);
  // The folded codes at which all ranges but the first begin. None where the file is small.
  [[nodiscard]] std::vector<std::string> bounds() const;

 private:
  std::vector<std::string> folded_;
  std::int64_t codes_ = 0;
  // It has one of each so many.
  std::int64_t stride_ = 1;
};

// Holds records in temporary files, and gives them back range by range. Each has its ID from the start, so that IDs
// follow the file's order.
class CodeRanges {
 public:
  CodeRanges(std::vector<std::string> bounds, const std::filesystem::path& folder);

  Status add(Record& record, CodeAllocator::Allocation& allocation);
  // Once all have been added. False at the end.
  Result<bool> next(Record& record, CodeAllocator::Allocation& allocation);

 private:
  // Reads on in the first range, until `size` bytes are at hand.
  Status fill(std::size_t size);

  std::vector<std::string> bounds_;
  std::deque<Spool> ranges_;
  std::string buffer_;
  // The first range is read up to `offset_`. The buffer's last bytes, `unread_`, are yet to be unpacked.
  std::uint64_t offset_ = 0;
  std::string_view unread_;
};

}  // namespace curto::transfer
