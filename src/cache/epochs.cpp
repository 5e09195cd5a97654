#include "cache/epochs.hpp"

#include <algorithm>

namespace curto {
namespace {

// A new epoch costs each reader a cache miss, so garbage is collected in heaps.
constexpr std::size_t kCollectionBytes = 128 * std::size_t{1024};

}  // namespace

void Epochs::retire(Garbage garbage, std::size_t bytes) {
  retired_.push_back({std::move(garbage), epoch_.load()});
  bytes_since_collection_ += bytes;
  if (bytes_since_collection_ < kCollectionBytes) return;
  bytes_since_collection_ = 0;

  std::uint64_t oldest = ++epoch_;
  for (const Slot& slot : slots_) {
    if (const std::uint64_t epoch = slot.epoch.load(); epoch != 0) oldest = std::min(oldest, epoch);
  }
  while (!retired_.empty() && retired_.front().epoch < oldest) retired_.pop_front();
}

}  // namespace curto
