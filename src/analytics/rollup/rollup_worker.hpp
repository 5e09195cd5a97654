#pragma once

#include <atomic>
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

  // When this worker last found the log drained; Time{} before that. Any thread may call it. Older clicks may still be
  // with another worker, or with a node that cannot reach the log.
  [[nodiscard]] Time counted_until() const { return counted_until_; }

 private:
  Result<bool> merge_old_runs();
  Result<bool> read_log();
  Result<bool> clean_up();

  RunStore store_;
  Retention retention_;
  LogReader reader_;
  std::chrono::steady_clock::time_point next_read_;
  std::atomic<Time> counted_until_{};
  Time pruned_at_;
  std::stop_source stop_;
  // The runs that arrive every second have a thread to themselves, so that a long merge does not let them pile up.
  Periodic young_merges_;
  Periodic old_merges_;
  Periodic cleaning_;
  Periodic reading_;
};

}  // namespace curto
