#pragma once

#include <map>
#include <memory>
#include <vector>

#include "analytics/runs/leaders.hpp"
#include "analytics/runs/ledger.hpp"
#include "analytics/runs/page_format.hpp"
#include "analytics/runs/tally.hpp"

namespace curto {

// Writes cells as draft runs of one grain, one run for each shelf that they fall on. Cells may be finer than the
// grain and may repeat a key: those of one subject and period become one. Its memory does not grow with the run.
class RunWriter {
 public:
  // Cells from before `horizon` are left out.
  RunWriter(RunStore store, Grain grain, Second horizon = 0);

  // Keys must not fall.
  void add(const CellKey& key, const Cell& cell) {
    if (key.second < horizon_ || key.subject == kLeaders) return;
    if (key.subject != key_.subject || key.workspace != key_.workspace || key.second - key_.second >= period_)
      start_cell(key);
    clicks_ += cell.clicks;
    bots_ += cell.bots;
    details_ += cell.details;
    if (details_.size() > kLongestDetails) shorten_cell();
  }

  // After a failure, what is added is ignored.
  [[nodiscard]] bool failed() const { return !status_; }
  // Appends the runs, ready to be published.
  Status finish(std::vector<Run>& drafts);

 private:
  static constexpr std::size_t kLongestDetails = 96UL << 10U;

  struct Shelf {
    Run run;
    PageBuilder page;
    std::vector<Page> unwritten;
    std::size_t unwritten_bytes = 0;
  };

  void start_cell(const CellKey& key);
  void shorten_cell();
  void summarise();
  void append(const CellKey& key, const Cell& cell);
  void close_page(Shelf& shelf);
  Status write_pages(Shelf& shelf);

  RunStore store_;
  Grain grain_;
  std::uint32_t period_;
  Second horizon_;
  Status status_;

  // The cell that is being gathered.
  CellKey key_;
  std::int64_t clicks_ = 0;
  std::int64_t bots_ = 0;
  std::string details_;

  std::unique_ptr<Tally> tally_;
  LeadersBuilder leaders_;
  std::map<Second, Shelf> shelves_;
  Shelf* last_shelf_ = nullptr;
};

}  // namespace curto
