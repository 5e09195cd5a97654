#include "links/code_allocator.hpp"

#include "model/alias.hpp"

namespace curto {
namespace {

constexpr std::int64_t kLargestBlock = 1'000'000;
constexpr auto kLongestWait = std::chrono::seconds(3);

}  // namespace

CodeAllocator::CodeAllocator(Database& primary, const Options& options, const Clock& clock)
    : primary_(primary),
      options_(options),
      clock_(clock),
      next_size_(options.first_block),
      leaser_("ID leases", std::chrono::seconds(1), [this] { return lease(); }, Priority::background) {}

Result<CodeAllocator::Allocation> CodeAllocator::next() {
  std::unique_lock lock(mutex_);
  leased_.wait_for(lock, kLongestWait, [this] { return block_.next < block_.end || spare_; });
  return take(options_.code_length);
}

Result<CodeAllocator::Allocation> CodeAllocator::next_at_once(unsigned extra_length) {
  const std::scoped_lock lock(mutex_);
  return take(std::min(options_.code_length + extra_length, kMaxCodeLength));
}

Result<CodeAllocator::Allocation> CodeAllocator::take(unsigned length) {
  for (;;) {
    if (block_.next == block_.end && spare_) {
      block_ = std::move(*spare_);
      spare_.reset();
      generator_.emplace(block_.code_key);
      lease_at_ = block_.next + (block_.end - block_.next) / 4;
    }
    if (block_.next == block_.end || !generator_) {
      return unavailable("The service has no code ready. Try again shortly.", "no block of IDs could be leased");
    }
    const LinkId id = block_.next++;
    if (block_.next == lease_at_) leaser_.wake();
    std::string code = generator_->code_for(id, length);
    if (!spells_offensive_word(code) && !is_service_path(code)) return Allocation{id, std::move(code)};
  }
}

bool CodeAllocator::wants_lease() const { return !spare_ && block_.next >= lease_at_; }

Result<bool> CodeAllocator::lease() {
  std::unique_lock lock(mutex_);
  if (!wants_lease()) return false;
  lock.unlock();
  Result<install::IdBlock> block = install::lease_ids(primary_, options_.region, next_size_, clock_.now());
  if (!block) return block.error();
  next_size_ = std::min(next_size_ * 4, kLargestBlock);
  lock.lock();
  spare_ = std::move(*block);
  leased_.notify_all();
  return false;
}

}  // namespace curto
