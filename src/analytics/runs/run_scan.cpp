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

// The cursors of several runs. Those that are open stand on a cell.
class Cursors {
 public:
  Cursors(PageStore& store, std::span<const Run> runs, const KeyRange& keys, PageParts parts) {
    for (const Run& run : runs) {
      if (!status_) return;
      RunCursor& cursor = all_.emplace_back(store, run, keys, parts, status_);
      bool found = cursor.next();
      while (found && cursor.key() < keys.low) found = cursor.next();
      if (found) open_.push_back(&cursor);
    }
  }

  [[nodiscard]] bool any_open() const { return !open_.empty() && status_; }
  [[nodiscard]] const Status& status() const { return status_; }

  // The runs are few and often share a key, so a look at each is quicker than a heap.
  [[nodiscard]] CellKey least() const {
    return std::ranges::min(open_, {}, [](const RunCursor* cursor) -> const CellKey& { return cursor->key(); })->key();
  }

  // Moves each cursor on for as long as `take` accepts its cell.
  void take_while(const auto& take) {
    std::erase_if(open_, [&](RunCursor* cursor) {
      while (take(cursor->key(), cursor->cell())) {
        if (!cursor->next()) return true;
      }
      return false;
    });
  }

 private:
  Status status_;
  std::deque<RunCursor> all_;
  std::vector<RunCursor*> open_;
};

}  // namespace

Status scan_runs(PageStore& store, std::span<const Run> runs, const KeyRange& keys, PageParts parts,
                 FunctionRef<bool(const CellKey&, const Cell&)> visit) {
  Cursors cursors(store, runs, keys, parts);
  for (bool wanted = true; wanted && cursors.any_open();) {
    const CellKey least = cursors.least();
    cursors.take_while([&](const CellKey& key, const Cell& cell) {
      if (!wanted || key != least) return false;
      wanted = visit(key, cell);
      return wanted;
    });
  }
  return cursors.status();
}

Status sum_by_subject(PageStore& store, std::span<const Run> runs, const KeyRange& keys,
                      FunctionRef<void(Subject, std::int64_t)> visit) {
  Cursors cursors(store, runs, keys, PageParts::counts);
  // Neighbouring subjects are added up in an array, a run at a time.
  std::vector<std::int64_t> sums(4096);
  while (cursors.any_open()) {
    const Subject first = cursors.least().subject;
    std::size_t used = 0;
    cursors.take_while([&](const CellKey& key, const Cell& cell) {
      const std::size_t place = key.subject - first;
      if (place >= sums.size()) return false;
      sums[place] += cell.clicks;
      used = std::max(used, place + 1);
      return true;
    });
    for (std::size_t place = 0; place < used; ++place) {
      if (sums[place] > 0) visit(first + place, std::exchange(sums[place], 0));
    }
  }
  return cursors.status();
}

}  // namespace curto
