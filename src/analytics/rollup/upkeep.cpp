#include "analytics/rollup/upkeep.hpp"

#include <deque>

#include "analytics/rollup/merge_plan.hpp"
#include "analytics/runs/run_scan.hpp"
#include "analytics/runs/run_writer.hpp"

namespace curto {
namespace {

// Generous: if it runs out, another worker does the same work and one of the two results is thrown away.
Duration time_to_merge(const Merge& merge) {
  constexpr std::int64_t kBytesInMillisecond = 2000;
  Duration time = std::chrono::seconds{10};
  for (const Run& run : merge.inputs) time += Duration{run.bytes / kBytesInMillisecond};
  return time;
}

Result<bool> carry_out(RunStore store, const Merge& merge, const Retention& retention, const std::stop_token& stop) {
  const Result<bool> claimed = store.ledger.claim(merge.inputs, time_to_merge(merge));
  if (!claimed) return claimed.error();
  if (!*claimed) return false;
  std::deque<RunWriter> writers;
  for (const Grain grain : merge.outputs)
    writers.emplace_back(store, grain, retention.horizon(grain, store.ledger.now()));
  Status status = scan_runs(store.pages, merge.inputs, {}, PageParts::all, [&](const CellKey& key, const Cell& cell) {
    if (key.workspace == merge.without) return true;
    bool sound = true;
    for (RunWriter& writer : writers) {
      writer.add(key, cell);
      sound &= !writer.failed();
    }
    return sound && !stop.stop_requested();
  });
  if (stop.stop_requested()) return false;
  std::vector<Run> drafts;
  for (RunWriter& writer : writers) {
    if (status) status = writer.finish(drafts);
  }
  if (!status) return status.error();
  const Result<bool> published = store.ledger.publish({.drafts = drafts, .replaced = merge.inputs});
  if (!published) return published.error();
  return true;
}

}  // namespace

Result<bool> merge_next(RunStore store, std::span<const Grain> grains, const Retention& retention,
                        const std::stop_token& stop) {
  const Result<LiveRuns> live = store.ledger.live(grains);
  if (!live) return live.error();
  const Merge merge = plan_merge(live->runs, store.ledger.now());
  return merge.inputs.empty() ? false : carry_out(store, merge, retention, stop);
}

Result<bool> purge_next(RunStore store, const Retention& retention, const std::stop_token& stop) {
  const Result<std::vector<WorkspaceId>> erasures = store.ledger.erasures();
  if (!erasures) return erasures.error();
  for (const WorkspaceId workspace : *erasures) {
    const Result<LiveRuns> live = store.ledger.live(kGrains);
    if (!live) return live.error();
    const auto id = static_cast<std::uint32_t>(workspace);
    for (const Run& run : live->runs) {
      bool found = false;
      const Status status = scan_runs(store.pages, {&run, 1}, {{id}, {id, kLeaders}}, PageParts::counts,
                                      [&](const CellKey& /*key*/, const Cell& /*cell*/) {
                                        found = true;
                                        return false;
                                      });
      if (!status) return status.error();
      if (found) return carry_out(store, {{run}, {run.grain}, workspace}, retention, stop);
    }
    if (const Status status = store.ledger.found_erased(workspace); !status) return status.error();
  }
  return false;
}

Status prune(Ledger& ledger, const Retention& retention) {
  // From the finest, so that no grain is ever pruned further than a finer one.
  for (const Grain grain : {Grain::raw, Grain::minute, Grain::quarter, Grain::day}) {
    if (Status status = ledger.prune(grain, retention.horizon(grain, ledger.now())); !status) return status;
  }
  return {};
}

Status erase_unused_pages(RunStore store) {
  const Result<std::vector<Run>> condemned = store.ledger.condemn();
  if (!condemned) return condemned.error();
  if (condemned->empty()) return {};
  const Result<LiveRuns> live = store.ledger.live({});
  if (!live) return live.error();
  for (const Run& run : *condemned) {
    const bool expired = run.shelf < live->horizons[run.grain];
    Status status = expired ? store.pages.erase_shelf(run.address()) : store.pages.erase_run(run.address());
    if (!status) return status;
  }
  return store.ledger.forget(*condemned);
}

}  // namespace curto
