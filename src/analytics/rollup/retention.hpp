#pragma once

#include <algorithm>

#include "analytics/runs/run.hpp"

namespace curto {

// How long each grain is kept. A finer rollup must not outlast a coarser one. Totals are kept for ever.
struct Retention {
  Duration raw{};
  Duration minutes{};
  Duration quarters{};
  Duration days{};

  // The start of the oldest shelf that is still needed.
  [[nodiscard]] Second horizon(Grain grain, Time now) const {
    if (grain == Grain::fresh || grain == Grain::total) return 0;
    const ByGrain<Duration> kept{{raw, {}, minutes, quarters, days}};
    return round_down(std::max<Second>(to_second(now - kept[grain]), 0), rule_of(grain).shelf_span);
  }
};

}  // namespace curto
