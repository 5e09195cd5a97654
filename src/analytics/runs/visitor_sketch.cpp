#include "analytics/runs/visitor_sketch.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace curto {
namespace {

// Up to here a sketch is packed as a list of registers; past it, as all of them, two in a byte.
constexpr std::size_t kLongestList = 5000;
constexpr std::size_t kHalf = kRegisters / 2;

// The two series of Otmar Ertl's estimator (arXiv:1702.01284), which needs no table of biases at any count.
double sigma(double x) {
  double sum = x;
  double weight = 1;
  for (double before = -1; sum != before; weight *= 2) {
    x *= x;
    before = sum;
    sum += x * weight;
  }
  return sum;
}

double tau(double x) {
  if (x == 0) return 0;
  double sum = 1 - x;
  double weight = 1;
  for (double before = -1; sum != before;) {
    x = std::sqrt(x);
    before = sum;
    weight /= 2;
    sum -= (1 - x) * (1 - x) * weight;
  }
  return sum / 3;
}

}  // namespace

void VisitorSketch::for_each_in_use(const auto& visit) const {
  for (std::uint32_t word = 0; word < in_use_.size(); ++word) {
    for (std::uint64_t bits = in_use_[word]; bits != 0; bits &= bits - 1) visit((word * 64) + std::countr_zero(bits));
  }
}

void VisitorSketch::add(VarintReader& packed) {
  const std::size_t listed = packed.number();
  if (listed <= kLongestList) {
    std::uint32_t index = 0;
    for (std::size_t i = 0; i < listed; ++i) {
      const auto step = packed.number<std::uint32_t>();
      index += step >> kRankBits;
      add(index << kRankBits | (step & kHighestRank));
    }
    return;
  }
  // With a copy that the registers cannot overlap, the compiler takes many at a time.
  std::array<std::uint8_t, kHalf> pairs{};
  packed.bytes(kHalf).copy(reinterpret_cast<char*>(pairs.data()), kHalf);
  std::uint8_t* const low = ranks_.data();
  std::uint8_t* const high = low + kHalf;
  for (std::size_t i = 0; i < kHalf; ++i) low[i] = std::max<std::uint8_t>(low[i], pairs[i] & kHighestRank);
  for (std::size_t i = 0; i < kHalf; ++i) high[i] = std::max<std::uint8_t>(high[i], pairs[i] >> kRankBits);
  in_use_.fill(~std::uint64_t{0});
}

void VisitorSketch::pack(std::string& out) const {
  std::size_t used = 0;
  for (const std::uint64_t bits : in_use_) used += bits == 0 ? 0 : std::popcount(bits);
  append_varint(out, used);
  if (used <= kLongestList) {
    std::uint32_t last = 0;
    for_each_in_use([&](std::uint32_t index) {
      append_varint(out, (index - last) << kRankBits | ranks_[index]);
      last = index;
    });
    return;
  }
  std::array<char, kHalf> pairs{};
  for (std::size_t i = 0; i < kHalf; ++i) pairs[i] = static_cast<char>(ranks_[i] | ranks_[i + kHalf] << kRankBits);
  out.append(pairs.data(), kHalf);
}

std::int64_t VisitorSketch::estimate() const {
  std::array<std::uint32_t, kHighestRank + 1> with_rank{kRegisters};
  for_each_in_use([&](std::uint32_t index) {
    --with_rank[0];
    ++with_rank[ranks_[index]];
  });
  if (with_rank[0] == kRegisters) return 0;
  constexpr double kAll = kRegisters;
  // With every register at the highest rank the estimate would be infinite.
  double sum = kAll * tau(1 - (std::min(with_rank[kHighestRank], kRegisters - 1) / kAll));
  for (std::uint32_t rank = kHighestRank - 1; rank >= 1; --rank) sum = (sum + with_rank[rank]) / 2;
  sum += kAll * sigma(with_rank[0] / kAll);
  return std::llround(kAll * kAll / (2 * std::numbers::ln2 * sum));
}

void VisitorSketch::clear() {
  for (std::size_t word = 0; word < in_use_.size(); ++word) {
    if (std::exchange(in_use_[word], 0) != 0) std::fill_n(&ranks_[word * 64], 64, 0);
  }
}

}  // namespace curto
