#pragma once

#include <span>

#include "analytics/runs/cell.hpp"
#include "analytics/runs/run.hpp"

namespace curto {

// From one key to another, both included.
struct KeyRange {
  CellKey low;
  CellKey high{~0U, kLeaders, ~0U};

  bool operator==(const KeyRange&) const = default;
};

// Visits the cells of several runs in the order of their keys, a few pages of each at a time, until `visit` returns
// false. A key may come many times. In a scan of all keys, a page that is missing is an error.
Status scan_runs(PageStore& store, std::span<const Run> runs, const KeyRange& keys, PageParts parts,
                 FunctionRef<bool(const CellKey&, const Cell&)> visit);

// Adds up each subject's human clicks in `keys`, which are one workspace's, and visits those that have any, in no set
// order. It is several times quicker than a scan in order.
Status sum_by_subject(PageStore& store, std::span<const Run> runs, const KeyRange& keys,
                      FunctionRef<void(Subject, std::int64_t)> visit);

}  // namespace curto
