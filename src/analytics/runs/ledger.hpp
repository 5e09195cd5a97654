#pragma once

#include <span>
#include <vector>

#include "analytics/log/click_batch.hpp"
#include "analytics/runs/run.hpp"
#include "store/database.hpp"
#include "store/migrations.hpp"

namespace curto {

constexpr Schema kStatisticsSchema{"statistics", "analytics/runs/migrations/"};

struct LiveRuns {
  std::vector<Run> runs;
  // Before this, a grain has been pruned.
  ByGrain<Second> horizons;
};

// Knows which runs count. Pages are written first and mean nothing until one transaction here publishes their runs,
// together with the batches or the runs that they were made from. So a click counts once, whoever dies or races.
// Any thread but an event loop may call it.
class Ledger {
 public:
  Ledger(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  // Refuses a `kind` of page store other than the one that holds the runs.
  Status use_page_store(std::string_view kind);

  Result<LiveRuns> live(std::span<const Grain> grains);
  // Whether all their pages are still there. Ask after reading them.
  Result<bool> intact(std::span<const Run> runs);

  // For each batch, whether it is in the statistics.
  Result<std::vector<bool>> counted(std::span<const BatchId> batches);

  // A new run, whose pages may now be written. If it is never published, it is erased in the end.
  Result<Run> draft(Grain grain, Second shelf);

  struct Change {
    std::span<const Run> drafts;
    // What the drafts were made from.
    std::span<const BatchId> batches;
    std::span<const Run> replaced;
  };
  // False if another worker got there first, with one of the batches or the runs. The drafts are then given up.
  Result<bool> publish(const Change& change);

  // Asks other workers to leave the runs alone for a time. False if one of them has asked first.
  Result<bool> claim(std::span<const Run> runs, Duration time);

  // Retires the runs of a grain that end before `horizon`, which starts a shelf.
  Status prune(Grain grain, Second horizon);
  // The runs whose pages are to be erased now. Once they are, call forget().
  Result<std::vector<Run>> condemn();
  Status forget(std::span<const Run> runs);

  // Asks the workers to remove a workspace's clicks from every run.
  Status erase_workspace(WorkspaceId workspace);
  Result<std::vector<WorkspaceId>> erasures();
  // Says that no live run has the workspace. It stays among the erasures for as long as its clicks may still turn up.
  Status found_erased(WorkspaceId workspace);

  [[nodiscard]] Time now() const { return clock_.now(); }

 private:
  // A transaction that no other worker's runs beside.
  Status write(FunctionRef<void(Connection&)> work);

  Database& database_;
  const Clock& clock_;
};

// Where the statistics are kept.
struct RunStore {
  Ledger& ledger;
  PageStore& pages;
};

}  // namespace curto
