#include "analytics/runs/run_scan.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "analytics/runs/page_format.hpp"

namespace curto {
namespace {

// Enough to be worth a round trip, and few enough that a merge of many runs takes a few megabytes.
std::int64_t pages_in_fetch(const Run& run, PageParts parts) {
  constexpr std::int64_t kBytes = 64 << 10;
  return parts == PageParts::all ? std::clamp<std::int64_t>(kBytes * run.pages / (run.bytes + 1), 1, 4) : 64;
}

class RunCursor {
 public:
  RunCursor(PageStore& store, const Run& run, const KeyRange& keys, PageParts parts, Status& status)
      : store_(store),
        grain_(run.grain),
        high_(keys.high),
        parts_(parts),
        pages_due_(keys == KeyRange{} ? run.pages : 0),
        unread_{run.address(), lowest_page_key(keys.low), highest_page_key(keys.high), pages_in_fetch(run, parts)},
        status_(status) {}

  // False at the end, or after setting the status to an error.
  bool next() { return (reader_.next() || next_page()) && key() <= high_; }
  [[nodiscard]] const CellKey& key() const { return reader_.key(); }
  [[nodiscard]] const Cell& cell() const { return reader_.cell(); }

 private:
  bool next_page() {
    if (!reader_.damaged()) {
      if (!pages_.empty()) pages_.pop_front();
      if (pages_.empty() && more_) fetch();
      if (pages_.empty() || !status_) return false;
      reader_ = PageReader(grain_, pages_.front().counts, pages_.front().details);
      if (reader_.next()) return true;
    }
    status_ = damaged_statistics();
    return false;
  }

  void fetch() {
    const Status status = store_.read({&unread_, 1}, parts_, [&](std::size_t /*range*/, const PageView& page) {
      pages_.push_back({{}, std::string(page.last_key), std::string(page.counts), std::string(page.details)});
    });
    more_ = std::ssize(pages_) == unread_.limit;
    pages_due_ -= std::ssize(pages_);
    if (!more_ && pages_due_ > 0) status_ = damaged_statistics();
    if (!status) status_ = status;
    // The least string that comes after it.
    if (more_) unread_.low = pages_.back().last_key + '\0';
  }

  PageStore& store_;
  Grain grain_;
  CellKey high_;
  PageParts parts_;
  std::int64_t pages_due_;
  PageRange unread_;
  bool more_ = true;
  std::deque<Page> pages_;
  PageReader reader_;
  Status& status_;
};

}  // namespace

Status scan_runs(PageStore& store, std::span<const Run> runs, const KeyRange& keys, PageParts parts,
                 FunctionRef<bool(const CellKey&, const Cell&)> visit) {
  Status status;
  std::deque<RunCursor> cursors;
  std::vector<RunCursor*> open;
  for (const Run& run : runs) {
    RunCursor& cursor = cursors.emplace_back(store, run, keys, parts, status);
    bool found = cursor.next();
    while (found && cursor.key() < keys.low) found = cursor.next();
    if (found) open.push_back(&cursor);
    if (!status) return status;
  }
  // The runs are few and often share a key, so a look at each for every key is quicker than a heap.
  while (!open.empty()) {
    CellKey least = open.front()->key();
    for (const RunCursor* cursor : open) least = std::min(least, cursor->key());
    for (std::size_t i = open.size(); i-- > 0;) {
      RunCursor& cursor = *open[i];
      if (cursor.key() != least) continue;
      if (!visit(least, cursor.cell())) return status;
      if (cursor.next()) continue;
      if (!status) return status;
      open.erase(open.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return status;
}

}  // namespace curto
