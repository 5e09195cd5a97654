#pragma once

#include <deque>
#include <string>
#include <vector>

#include "analytics/reports/report.hpp"
#include "analytics/runs/ledger.hpp"

namespace curto {

struct RawClick {
  Time time;
  LinkId link = 0;
  bool bot = false;
  // Empty where unknown.
  ByDimension<std::string> names;
};

// Reads the raw clicks that are still kept, oldest first, a part at a time. It holds nothing open between parts, and
// runs may be merged meanwhile. For one thread at a time.
class RawClicks {
 public:
  // `database` is the ledger's.
  RawClicks(RunStore store, Database& database, const Scope& scope, Second from, Second to)
      : store_(store), database_(database), scope_(scope), from_(from), to_(to) {}

  // Up to a few thousand; none at the end.
  Result<std::vector<RawClick>> next();

 private:
  struct PackedSecond {
    Second second = 0;
    std::string clicks;
  };

  // Fills seconds_ with some whole seconds from from_ on, and moves from_ past them.
  Status fetch();
  Result<std::vector<RawClick>> spell(std::span<const Click> clicks);

  RunStore store_;
  Database& database_;
  Scope scope_;
  Second from_;
  Second to_;
  std::deque<PackedSecond> seconds_;
};

}  // namespace curto
