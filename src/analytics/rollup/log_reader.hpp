#pragma once

#include <string>
#include <vector>

#include "analytics/rollup/name_cache.hpp"
#include "analytics/rollup/retention.hpp"
#include "analytics/runs/ledger.hpp"
#include "store/click_log.hpp"

namespace curto {

// Moves clicks from the log into the statistics, each exactly once. Any number may run, each on its own thread.
class LogReader {
 public:
  // `database` is the ledger's.
  LogReader(ClickLog& log, RunStore store, Database& database, const Retention& retention)
      : log_(log), store_(store), names_(database), retention_(retention) {}

  struct Progress {
    std::size_t clicks = 0;
    // More is waiting.
    bool behind = false;
  };
  // Takes what is waiting, up to a bound. After an error, the next step tries the same batches again.
  Result<Progress> step();

 private:
  // Those of taken_ that are sound and not yet counted, once each, with their clicks in clicks_.
  Result<std::vector<BatchView>> unpack_new_batches();
  // False if another worker counted one of them meanwhile.
  Result<bool> count(const std::vector<BatchView>& batches);

  ClickLog& log_;
  RunStore store_;
  NameCache names_;
  Retention retention_;
  std::vector<std::string> taken_;
  std::vector<Click> clicks_;
};

}  // namespace curto
