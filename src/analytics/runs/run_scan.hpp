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

}  // namespace curto
