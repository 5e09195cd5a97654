#pragma once

#include <span>
#include <stop_token>

#include "analytics/rollup/retention.hpp"
#include "analytics/runs/ledger.hpp"

// The work on runs that comes after counting. Any number of workers may do it at once, and be killed at any point.
namespace curto {

// Does the next merge among the runs of `grains`. False if there was none to do. `stop` makes it give up.
Result<bool> merge_next(RunStore store, std::span<const Grain> grains, const Retention& retention,
                        const std::stop_token& stop = {});

// Rewrites the next run that has clicks of an erased workspace without them. False if there was none to do.
Result<bool> purge_next(RunStore store, const Retention& retention, const std::stop_token& stop = {});

// Retires the shelves that are past their time.
Status prune(Ledger& ledger, const Retention& retention);

// Erases the pages of runs that no longer count.
Status erase_unused_pages(RunStore store);

}  // namespace curto
