#pragma once

#include <span>
#include <vector>

#include "analytics/runs/run.hpp"
#include "model/ids.hpp"

namespace curto {

struct Merge {
  std::vector<Run> inputs;
  // The grains to write. Fresh runs are in the end rolled up into all the coarser ones.
  std::vector<Grain> outputs;
  // A workspace to leave out, or 0.
  WorkspaceId without = 0;
};

// The merge that is most worth doing among the live `runs`, or one with no inputs. Runs of like size are merged, so a
// click is rewritten a few times in all, however busy it gets, and a query has few runs to read.
Merge plan_merge(std::span<const Run> runs, Time now);

}  // namespace curto
