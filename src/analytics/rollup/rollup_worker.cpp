#include "analytics/rollup/rollup_worker.hpp"

#include "analytics/rollup/upkeep.hpp"

namespace curto {
namespace {

using std::chrono::seconds;
using std::chrono::steady_clock;

constexpr std::array kYoungGrains{Grain::raw, Grain::fresh};
constexpr Duration kShortestStride{200};
// With the time that a click takes to reach the log, figures are current within two seconds.
constexpr Duration kLongestStride{800};

}  // namespace

RollupWorker::RollupWorker(ClickLog& log, RunStore store, Database& database, const Retention& retention)
    : store_(store),
      retention_(retention),
      reader_(log, store, database, retention),
      young_merges_("click-merge", seconds{1},
                    [this] { return merge_next(store_, kYoungGrains, retention_, stop_.get_token()); }),
      old_merges_("click-compact", seconds{5}, [this] { return merge_old_runs(); }),
      cleaning_("click-prune", seconds{2}, [this] { return clean_up(); }),
      reading_("click-rollup", kShortestStride, [this] { return read_log(); }) {}

RollupWorker::~RollupWorker() { stop_.request_stop(); }

Result<bool> RollupWorker::read_log() {
  const steady_clock::time_point start = steady_clock::now();
  if (start < next_read_) return false;
  const Time now = store_.ledger.now();
  const Result<LogReader::Progress> progress = reader_.step();
  // A lone click shows at once. Under load, larger steps make fewer runs.
  const bool busy = !progress || (progress->clicks >= 100 && !progress->behind);
  next_read_ = busy ? start + kLongestStride : start;
  if (!progress) return progress.error();
  if (!progress->behind) counted_until_ = now;
  return progress->behind;
}

Result<bool> RollupWorker::merge_old_runs() {
  const Result<bool> merged = merge_next(store_, kRolledUpGrains, retention_, stop_.get_token());
  return merged && !*merged ? purge_next(store_, retention_, stop_.get_token()) : merged;
}

Result<bool> RollupWorker::clean_up() {
  const Time now = store_.ledger.now();
  if (std::chrono::abs(now - pruned_at_) >= std::chrono::minutes{1}) {
    if (const Status status = prune(store_.ledger, retention_); !status) return status.error();
    pruned_at_ = now;
  }
  if (const Status status = erase_unused_pages(store_); !status) return status.error();
  return false;
}

}  // namespace curto
