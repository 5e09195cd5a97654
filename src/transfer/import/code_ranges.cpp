#include "transfer/import/code_ranges.hpp"

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "model/code.hpp"
#include "transfer/import/packing.hpp"

namespace curto::transfer {
namespace {

constexpr std::size_t kLargestSample = 4096;
// With more ranges, a commit touches fewer pages of the index of codes, and more of the others. The sum is least where
// their number follows the square root of that of the codes, and this many codes have one range.
constexpr double kCodesForOneRange = 25'000;
constexpr std::size_t kMostRanges = 64;
constexpr std::size_t kBytesInARead = 64 * std::size_t{1024};

// Rows with no code all go to the first range.
std::string folded_code(const Record& record) {
  if (record.codes.empty()) return {};
  const std::string& code = record.codes.front().code;
  return code.size() <= 4 * kMaxCodeCharacters && is_utf8(code) ? fold_code(code) : std::string();
}

}  // namespace

void CodeSample::add(const Record& record) {
  if (record.codes.empty() || codes_++ % stride_ != 0) return;
  folded_.push_back(folded_code(record));
  if (folded_.size() < kLargestSample) return;
  for (std::size_t i = 1; i < kLargestSample / 2; ++i) folded_[i] = std::move(folded_[2 * i]);
  folded_.resize(kLargestSample / 2);
  stride_ *= 2;
}

std::vector<std::string> CodeSample::bounds() const {
  const auto best = static_cast<std::size_t>(std::sqrt(static_cast<double>(codes_) / kCodesForOneRange));
  const std::size_t ranges = std::min(best, kMostRanges);
  std::vector<std::string> sorted = folded_;
  std::ranges::sort(sorted);
  std::vector<std::string> bounds;
  for (std::size_t i = 1; i < ranges; ++i) bounds.push_back(sorted[i * sorted.size() / ranges]);
  return bounds;
}

CodeRanges::CodeRanges(std::vector<std::string> bounds, const std::filesystem::path& folder)
    : bounds_(std::move(bounds)) {
  while (ranges_.size() <= bounds_.size()) ranges_.emplace_back(folder);
}

Status CodeRanges::add(Record& record, CodeAllocator::Allocation& allocation) {
  Spool& range = ranges_.at(std::ranges::upper_bound(bounds_, folded_code(record)) - bounds_.begin());
  buffer_.clear();
  Packer{buffer_}(allocation.id, allocation.code, record);
  std::string size;
  append_bytes(size, static_cast<std::uint32_t>(buffer_.size()));
  const Status begun = range.append(size);
  return begun ? range.append(buffer_) : begun;
}

Result<bool> CodeRanges::next(Record& record, CodeAllocator::Allocation& allocation) {
  // Each range's file is freed as soon as it has been read.
  for (; !ranges_.empty() && unread_.empty() && offset_ == ranges_.front().size(); offset_ = 0) ranges_.pop_front();
  if (ranges_.empty()) return false;
  std::uint32_t size = 0;
  Status filled = fill(sizeof size);
  if (filled && take_bytes(unread_, size)) filled = fill(size);
  if (!filled) return filled.error();
  Unpacker{unread_}(allocation.id, allocation.code, record);
  return true;
}

Status CodeRanges::fill(std::size_t size) {
  while (unread_.size() < size) {
    const std::size_t kept = unread_.size();
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(kept + kBytesInARead);
    const Result<std::size_t> count = ranges_.front().read(offset_, std::span(buffer_).subspan(kept));
    if (!count || *count == 0) return count ? unavailable("A temporary file is cut short.") : count.error();
    offset_ += *count;
    buffer_.resize(kept + *count);
    unread_ = buffer_;
  }
  return {};
}

}  // namespace curto::transfer
