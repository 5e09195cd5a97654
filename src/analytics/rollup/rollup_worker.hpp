#pragma once

#include <chrono>
#include <stop_token>

#include "analytics/rollup/log_reader.hpp"
#include "base/periodic.hpp"

namespace curto {

// The worker role: threads that read the log, merge runs and prune, until it is destroyed.
class RollupWorker {
 public:
  // `database` is the ledger's.
  RollupWorker(ClickLog& log, RunStore store, Database& database, const Retention& retention);
  // Gives up a merge that is under way.
  ~RollupWorker();

 private:
  Result<bool> read_log();
  Result<bool> clean_up();

  RunStore store_;
  Retention retention_;
  LogReader reader_;
  std::chrono::steady_clock::time_point next_read_;
  Time pruned_at_;
  std::stop_source stop_;
  // The runs that arrive every second have a thread to themselves, so that a long merge does not let them pile up.
  Periodic young_merges_;
  Periodic old_merges_;
  Periodic cleaning_;
  Periodic reading_;
};

}  // namespace curto
