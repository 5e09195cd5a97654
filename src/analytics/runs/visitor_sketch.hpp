#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>

#include "analytics/click.hpp"

namespace curto {

constexpr std::uint32_t kRegisters = 1U << kRegisterBits;
constexpr std::uint32_t kHighestRank = (1U << kRankBits) - 1;

// `hash` must be uniform.
constexpr VisitorMark visitor_mark(std::uint64_t hash) {
  const std::uint32_t rank = std::min<std::uint32_t>(std::countr_zero(hash >> kRegisterBits) + 1, kHighestRank);
  return static_cast<VisitorMark>(hash % kRegisters) << kRankBits | rank;
}

// Counts distinct visitors by HyperLogLog, with a standard error of 0.6%. Adding sketches gives that of the union.
// It is large, and cheap to clear, so keep one and use it again.
class VisitorSketch {
 public:
  void add(VisitorMark mark) {
    const std::uint32_t index = (mark >> kRankBits) % kRegisters;
    ranks_[index] = std::max<std::uint8_t>(ranks_[index], mark & kHighestRank);
    in_use_[index / 64] |= std::uint64_t{1} << (index % 64);
  }
  // Adds what pack() wrote.
  void add(VarintReader& packed);

  // About two bytes for each visitor while they are few, and never more than 16 KB.
  void pack(std::string& out) const;
  [[nodiscard]] std::int64_t estimate() const;
  void clear();

 private:
  void for_each_in_use(const auto& visit) const;

  std::array<std::uint8_t, kRegisters> ranks_{};
  // A bit for each register that may be other than zero.
  std::array<std::uint64_t, kRegisters / 64> in_use_{};
};

}  // namespace curto
