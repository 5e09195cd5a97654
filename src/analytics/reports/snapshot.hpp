#pragma once

#include <span>
#include <vector>

#include "analytics/runs/cell.hpp"
#include "analytics/runs/ledger.hpp"

namespace curto {

class Tally;

// A stretch of time, to be read at a grain whose periods it is made of.
struct Span {
  Grain grain = Grain::total;
  Second from = 0;
  Second to = kEndOfTime;
};
// Spans that lie side by side. Without any, nothing is read.
using Cover = std::vector<Span>;

// The statistics as of one moment, so that the figures of an answer agree with each other.
class Snapshot {
 public:
  // Runs `work` on the runs of `grains`, and again if one of them was erased while it was being read.
  template <typename Work>
  static auto use(RunStore store, std::span<const Grain> grains, const Work& work) {
    using Answer = std::invoke_result_t<Work, Snapshot&>;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      Result<LiveRuns> live = store.ledger.live(grains);
      if (!live) return Answer(live.error());
      Snapshot snapshot(store.pages, std::move(*live));
      Answer answer = work(snapshot);
      const Result<bool> intact = store.ledger.intact(snapshot.runs_read());
      if (!intact) return Answer(intact.error());
      if (*intact) return answer;
    }
    return Answer(unavailable("The statistics are changing too quickly for this question. Try again shortly."));
  }

  [[nodiscard]] const std::vector<Run>& runs() const { return live_.runs; }
  [[nodiscard]] const ByGrain<Second>& horizons() const { return live_.horizons; }

  using Visitor = FunctionRef<void(const CellKey&, const Cell&)>;

  // Visits the cells of `subjects`, which are sorted, in `cover` and in the fresh runs beside it, in no set order.
  Status read(WorkspaceId workspace, std::span<const Subject> subjects, const Cover& cover, PageParts parts,
              Visitor visit);

  // The sum of those cells' counts. With a tally, their details are added to it.
  Result<Cell> add_up(WorkspaceId workspace, std::span<const Subject> subjects, const Cover& cover, Tally* tally);

  struct Slice {
    const Run* run;
    CellKey low;
    CellKey high;
  };
  // Visits the cells of each slice, with its index.
  Status read(std::span<const Slice> slices, PageParts parts,
              FunctionRef<void(std::size_t, const CellKey&, const Cell&)> visit);

  // For a scan of `runs`, which must be this snapshot's.
  PageStore& pages_of(std::span<const Run> runs);

 private:
  static constexpr int kAttempts = 3;

  Snapshot(PageStore& pages, LiveRuns live);
  std::span<const Run> runs_read();

  PageStore& pages_;
  LiveRuns live_;
  std::vector<Run> read_;
};

}  // namespace curto
