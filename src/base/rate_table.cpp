#include "base/rate_table.hpp"

#include <algorithm>

namespace curto {
namespace {

using std::chrono::nanoseconds;

constexpr std::size_t kCellsInARow = 1U << 15U;

std::array<std::size_t, 2> places_of(std::uint64_t subject) {
  return {subject % kCellsInARow, kCellsInARow + (subject >> 32U) % kCellsInARow};
}

void change(std::atomic<nanoseconds>& cell, const auto& next) {
  nanoseconds seen = cell.load();
  while (!cell.compare_exchange_weak(seen, next(seen))) continue;
}

}  // namespace

RateTable::RateTable(Duration period) : period_(period), paid_at_(2 * kCellsInARow) {}

Duration RateTable::wait(std::uint64_t subject, std::int64_t count, Time now) const {
  if (count == 0) return std::chrono::ceil<Duration>(period_);
  const auto [first, second] = places_of(subject);
  const nanoseconds debt = std::min(paid_at_[first].load(), paid_at_[second].load()) - now.time_since_epoch();
  // Only a clock that was set back gives such a debt. The next take() cuts it down.
  if (debt > 2 * period_) return {};
  return std::chrono::ceil<Duration>(std::max(debt + period_ / count - period_, nanoseconds::zero()));
}

void RateTable::take(std::uint64_t subject, std::int64_t count, Time now) {
  const nanoseconds start = now.time_since_epoch();
  for (const std::size_t place : places_of(subject)) {
    change(paid_at_[place],
           [&](nanoseconds paid) { return std::min(std::max(paid, start) + period_ / count, start + period_); });
  }
}

void RateTable::give_back(std::uint64_t subject, std::int64_t count) {
  for (const std::size_t place : places_of(subject)) {
    change(paid_at_[place], [&](nanoseconds paid) { return paid - period_ / count; });
  }
}

}  // namespace curto
