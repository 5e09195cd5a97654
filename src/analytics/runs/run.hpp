#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analytics/seconds.hpp"
#include "store/page_store.hpp"

// The statistics are runs: sorted lists of cells that are written once, and later merged into larger ones.
// A figure is the sum of what the runs have for it. docs/analytics.md tells the whole story.
namespace curto {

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

template <typename T>
struct ByGrain {
  std::array<T, kGrains.size()> values{};

  T& operator[](Grain grain) { return values[static_cast<std::size_t>(grain)]; }
  const T& operator[](Grain grain) const { return values[static_cast<std::size_t>(grain)]; }
};

constexpr std::int64_t kMegabyte = 1 << 20;
inline constexpr ByGrain<GrainRule> kGrainRules{{{
    {"raw", 1, kDay, 16, 16 * kMegabyte},
    {"fresh", kMinute, kEndOfTime, 8, 64 * kMegabyte},
    {"minutes", kMinute, kDay, 8, 256 * kMegabyte},
    {"quarters", 15 * kMinute, 32 * kDay, 4, 512 * kMegabyte},
    {"days", kDay, 32 * kDay, 4, 512 * kMegabyte},
    {"totals", kEndOfTime, kEndOfTime, 4, 16384 * kMegabyte},
}}};
inline const GrainRule& rule_of(Grain grain) { return kGrainRules[grain]; }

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
