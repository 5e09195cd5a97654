#include "analytics/capture/click_chunk.hpp"

#include <xxhash.h>

#include <algorithm>

#include "base/crypto.hpp"

namespace curto {

ClickChunk::ClickChunk() : seed_(random_number()) {
  clicks_.reserve(kClicks);
  texts_.reserve(kTexts);
  bytes_.reserve(kBytes);
  slots_.reserve(kSlots);
  texts_.emplace_back();
}

std::uint16_t ClickChunk::keep(std::string_view text) {
  if (text.empty()) return 0;
  text = text.substr(0, kLongestText);
  if (slots_.empty()) slots_.resize(kSlots);
  const std::uint64_t hash = XXH3_64bits_withSeed(text.data(), text.size(), seed_);
  // In a crowded stretch a text is kept twice rather than searched for at length.
  constexpr int kProbes = 4;
  std::size_t slot = hash % kSlots;
  for (int probe = 0; probe < kProbes && slots_[slot] != 0; ++probe, slot = (slot + 1) % kSlots) {
    if (slots_[slot] / kTexts == hash / kTexts) return slots_[slot] % kTexts;
  }
  const auto copy = bytes_.insert(bytes_.end(), text.begin(), text.end());
  slots_[slot] = hash / kTexts * kTexts + texts_.size();
  texts_.emplace_back(copy, bytes_.end());
  return slots_[slot] % kTexts;
}

void ClickChunk::clear() {
  clicks_.clear();
  texts_.resize(1);
  bytes_.clear();
  std::ranges::fill(slots_, 0);
}

}  // namespace curto
