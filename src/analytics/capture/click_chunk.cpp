#include "analytics/capture/click_chunk.hpp"

#include <functional>

namespace curto {

ClickChunk::ClickChunk() {
  clicks_.reserve(kClicks);
  texts_.reserve(kTexts);
  bytes_.reserve(kBytes);
  texts_.emplace_back();
}

std::uint16_t ClickChunk::keep(std::string_view text) {
  if (text.empty()) return 0;
  text = text.substr(0, kLongestText);
  // Texts that were made to collide are kept twice rather than searched for at length.
  constexpr int kProbes = 4;
  std::size_t slot = std::hash<std::string_view>{}(text) % slots_.size();
  for (int probe = 0; probe < kProbes && slots_[slot] != 0; ++probe, slot = (slot + 1) % slots_.size()) {
    if (texts_[slots_[slot]] == text) return slots_[slot];
  }
  const auto copy = bytes_.insert(bytes_.end(), text.begin(), text.end());
  slots_[slot] = static_cast<std::uint16_t>(texts_.size());
  texts_.emplace_back(copy, bytes_.end());
  return slots_[slot];
}

void ClickChunk::clear() {
  clicks_.clear();
  texts_.resize(1);
  bytes_.clear();
  slots_.fill(0);
}

}  // namespace curto
