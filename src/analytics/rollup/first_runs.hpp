#pragma once

#include <span>
#include <vector>

#include "analytics/click.hpp"
#include "analytics/runs/ledger.hpp"

namespace curto {

// Writes clicks as drafts: a fresh run, and raw runs of those from `raw_horizon` on. Their names must have the store's
// numbers, and they must be fewer than four million.
Result<std::vector<Run>> write_first_runs(RunStore store, std::span<const Click> clicks, Second raw_horizon);

}  // namespace curto
