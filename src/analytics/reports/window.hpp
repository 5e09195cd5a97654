#pragma once

#include "analytics/reports/report.hpp"
#include "analytics/reports/snapshot.hpp"

namespace curto {

// Refuses a period that ends before it starts.
Status check_period(const Period& period);

// An instant within the time that the statistics can tell.
Second clamp_to_second(Time time);

// A period, fitted to what is kept.
struct Window {
  Coverage coverage;
  // For all time, where the days that are still kept begin.
  Second from = 0;
  Second to = kEndOfTime;

  static Result<Window> fit(const Period& period, const ByGrain<Second>& horizons);

  [[nodiscard]] bool all_time() const { return !coverage.period.from && !coverage.period.to; }
  // In the fewest cells.
  [[nodiscard]] Cover cover() const;
};

// Covers whole minutes with cells of `coarsest` where they fit, and finer ones at the two ends.
Cover cover_with(Grain coarsest, Second from, Second to);

}  // namespace curto
