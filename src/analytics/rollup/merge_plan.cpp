#include "analytics/rollup/merge_plan.hpp"

#include <algorithm>
#include <map>

namespace curto {
namespace {

// A merge holds a few pages of each input in memory.
constexpr std::size_t kMostInputs = 16;
// Below this, runs count as of one size.
constexpr std::int64_t kTinyRun = 16 << 10;
// Fresh runs are rolled up when they are this old or, together, full. The busier it is, the larger the stride.
constexpr std::chrono::minutes kFreshTime{5};

std::vector<Run> first_of(std::span<const Run> runs, std::size_t count) {
  return {runs.begin(), runs.begin() + static_cast<std::ptrdiff_t>(std::min({count, runs.size(), kMostInputs}))};
}

std::int64_t bytes_of(std::span<const Run> runs) {
  std::int64_t bytes = 0;
  for (const Run& run : runs) bytes += run.bytes;
  return bytes;
}

int tier_of(const Run& run) {
  const auto width = static_cast<std::int64_t>(rule_of(run.grain).merge_width);
  int tier = 0;
  for (std::int64_t size = run.bytes / kTinyRun; size > 0; size /= width) ++tier;
  return tier;
}

// In these two, `runs` are one shelf's, from the smallest.
std::vector<Run> fill_of_a_tier(std::span<const Run> runs) {
  while (!runs.empty()) {
    const auto count = static_cast<std::size_t>(std::ranges::count(runs, tier_of(runs.front()), tier_of));
    if (count >= rule_of(runs.front().grain).merge_width) return first_of(runs, count);
    runs = runs.subspan(count);
  }
  return {};
}

// Once its time has passed, a shelf is best as one run. But a few late clicks are no reason to rewrite a large one.
std::vector<Run> last_of_a_shelf(std::span<const Run> runs) {
  for (std::size_t count = std::min(runs.size(), kMostInputs); count >= 2; --count) {
    if (runs[count - 1].bytes <= kTinyRun + (16 * bytes_of(runs.first(count - 1)))) return first_of(runs, count);
  }
  return {};
}

Merge plan_for_shelf(std::vector<Run>& runs, Time now) {
  const Grain grain = runs.front().grain;
  if (grain == Grain::fresh) {
    std::ranges::sort(runs, {}, &Run::since);
    if (runs.front().since + kFreshTime <= now || bytes_of(runs) >= rule_of(grain).full_size) {
      return {first_of(runs, runs.size()), {kRolledUpGrains.begin(), kRolledUpGrains.end()}};
    }
  }
  const bool closed = from_second(runs.front().shelf_end()) + (3 * kFreshTime) <= now;
  std::erase_if(runs, [&](const Run& run) { return run.bytes >= rule_of(grain).full_size; });
  std::ranges::sort(runs, {}, &Run::bytes);
  return {closed ? last_of_a_shelf(runs) : fill_of_a_tier(runs), {grain}};
}

}  // namespace

Merge plan_merge(std::span<const Run> runs, Time now) {
  std::map<std::pair<Grain, Second>, std::vector<Run>> shelves;
  for (const Run& run : runs) {
    if (run.claimed_until <= now) shelves[{run.grain, run.shelf}].push_back(run);
  }
  // The smallest first, because it takes the most runs away for its work.
  Merge best;
  for (auto& [shelf, own] : shelves) {
    Merge merge = plan_for_shelf(own, now);
    if (merge.inputs.empty()) continue;
    if (best.inputs.empty() || bytes_of(merge.inputs) < bytes_of(best.inputs)) best = std::move(merge);
  }
  return best;
}

}  // namespace curto
