#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/time.hpp"
#include "store/page_store.hpp"

// The statistics are runs: sorted lists of cells that are written once, and later merged into larger ones.
// A figure is the sum of what the runs have for it. docs/analytics.md tells the whole story.
namespace curto {

// Statistics count time in seconds since 1970, which fit 32 bits.
using Second = std::int64_t;
constexpr Second kMinute = 60;
constexpr Second kHour = 60 * kMinute;
constexpr Second kDay = 24 * kHour;
constexpr Second kEndOfTime = 0xFFFF'FFFF / kDay * kDay;

constexpr Second round_down(Second second, Second period) { return second - (second % period); }
constexpr Second round_up(Second second, Second period) { return round_down(second + period - 1, period); }
constexpr Second to_second(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}
constexpr Time from_second(Second second) { return Time{std::chrono::seconds{second}}; }

// A click is in one raw run, and in either one fresh run or one run of each of the grains after it.
enum class Grain : std::uint8_t { raw, fresh, minute, quarter, day, total };
inline constexpr std::array kRolledUpGrains{Grain::minute, Grain::quarter, Grain::day, Grain::total};
inline constexpr std::array kGrains{Grain::raw, Grain::fresh, Grain::minute, Grain::quarter, Grain::day, Grain::total};

struct GrainRule {
  std::string_view name;
  // Of a cell.
  Second period;
  // A run keeps to one such stretch of time, and expires with it.
  Second shelf_span;
  // How many runs of about one size are merged at once. More means less writing, and more runs for a query to read.
  std::size_t merge_width;
  // A run of this many bytes is left as it is.
  std::int64_t full_size;
};

constexpr GrainRule rule_of(Grain grain) {
  constexpr std::int64_t kMegabyte = 1 << 20;
  constexpr std::array<GrainRule, kGrains.size()> kRules{{
      {"raw", 1, kDay, 16, 16 * kMegabyte},
      {"fresh", kMinute, kEndOfTime, 8, 64 * kMegabyte},
      {"minutes", kMinute, kDay, 8, 256 * kMegabyte},
      {"quarters", 15 * kMinute, 32 * kDay, 4, 512 * kMegabyte},
      {"days", kDay, 32 * kDay, 4, 512 * kMegabyte},
      {"totals", kEndOfTime, kEndOfTime, 4, 16384 * kMegabyte},
  }};
  return kRules[static_cast<std::size_t>(grain)];
}

template <typename T>
struct ByGrain {
  std::array<T, kGrains.size()> values{};

  T& operator[](Grain grain) { return values[static_cast<std::size_t>(grain)]; }
  const T& operator[](Grain grain) const { return values[static_cast<std::size_t>(grain)]; }
};

struct Run {
  std::int64_t id = 0;
  Grain grain = Grain::raw;
  // Where its stretch of time starts.
  Second shelf = 0;
  // The starts of its earliest and its latest cell.
  Second first = kEndOfTime;
  Second last = 0;
  std::int64_t pages = 0;
  std::int64_t bytes = 0;
  // When the oldest of its clicks was taken from the log.
  Time since;
  // Until then, a worker is merging it.
  Time claimed_until;

  [[nodiscard]] Second shelf_end() const { return shelf + rule_of(grain).shelf_span; }
  [[nodiscard]] RunAddress address() const {
    return {"click_" + std::string(rule_of(grain).name) + "_" + std::to_string(shelf / kDay), id};
  }
};

}  // namespace curto
