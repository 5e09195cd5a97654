#include "analytics/reports/window.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace curto {
namespace {

// The period of the finest grain that is still kept at `second`.
Second finest_period(Second second, const ByGrain<Second>& horizons) {
  for (const Grain grain : {Grain::minute, Grain::quarter}) {
    if (second >= horizons[grain]) return rule_of(grain).period;
  }
  return kDay;
}

void add_cover(Grain grain, Second from, Second to, Cover& cover) {
  if (from >= to) return;
  if (grain == Grain::minute) return cover.push_back({grain, from, to});
  const Grain finer = grain == Grain::day ? Grain::quarter : Grain::minute;
  const Second first = round_up(from, rule_of(grain).period);
  const Second end = round_down(to, rule_of(grain).period);
  if (first >= end) return add_cover(finer, from, to, cover);
  add_cover(finer, from, first, cover);
  cover.push_back({grain, first, end});
  add_cover(finer, end, to, cover);
}

}  // namespace

Status check_period(const Period& period) {
  if (period.from && period.to && *period.to <= *period.from) return invalid("to", "to must be later than from.");
  return {};
}

Second clamp_to_second(Time time) { return std::clamp<Second>(to_second(time), 0, kEndOfTime); }

Result<Window> Window::fit(const Period& period, const ByGrain<Second>& horizons) {
  if (const Status status = check_period(period); !status) return status.error();
  const Second oldest = horizons[Grain::day];
  Window window{.from = oldest};
  if (!period.from && !period.to) return window;

  std::vector<std::string>& notes = window.coverage.notes;
  const Second from = period.from ? clamp_to_second(*period.from) : oldest;
  const Second to = period.to ? clamp_to_second(*period.to + Duration{999}) : kEndOfTime;
  if (from < oldest || to <= oldest) {
    notes.push_back(
        fmt::format("Clicks before {} are kept only in the totals of all time.", format_time(from_second(oldest))));
  }
  window.from = std::max(oldest, round_down(from, finest_period(from, horizons)));
  window.to = std::max(oldest, round_up(to, finest_period(to, horizons)));
  if ((from > oldest && from - window.from >= kMinute) || (to > oldest && window.to - to >= kMinute)) {
    notes.emplace_back("The range was widened to the quarter-hours or UTC days in which clicks of that age are kept.");
  }
  window.coverage.period.from = from_second(window.from);
  if (period.to) window.coverage.period.to = from_second(window.to);
  return window;
}

Cover Window::cover() const { return all_time() ? Cover{Span{}} : cover_with(Grain::day, from, to); }

Cover cover_with(Grain coarsest, Second from, Second to) {
  Cover cover;
  add_cover(coarsest, from, to, cover);
  return cover;
}

}  // namespace curto
