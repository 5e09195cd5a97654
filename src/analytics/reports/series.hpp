#pragma once

#include "analytics/reports/window.hpp"

namespace curto {

// A subject's human clicks in each interval of the window, with zeros where it had none. A period with no start
// begins at the first click, and one with no end stops at `now`. Where the grain that the interval and zone need is
// no longer kept, the whole series is coarser, and a note is added to the window.
Result<Series> read_series(Snapshot& snapshot, const ReportQuery& query, Subject subject, Window& window, Second now);

}  // namespace curto
