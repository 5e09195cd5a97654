#include "analytics/reports/snapshot.hpp"

#include <algorithm>

#include "analytics/runs/page_format.hpp"
#include "analytics/runs/tally.hpp"

namespace curto {
namespace {

constexpr std::int64_t kAllPages = 1 << 30;

using Stretch = std::pair<Subject, Subject>;

// Subjects that are likely to share a page are read as one stretch.
std::vector<Stretch> stretches_of(std::span<const Subject> subjects) {
  constexpr Subject kNear = 64;
  std::vector<Stretch> stretches;
  for (const Subject subject : subjects) {
    if (stretches.empty() || subject > stretches.back().second + kNear) stretches.emplace_back(subject, subject);
    stretches.back().second = subject;
  }
  return stretches;
}

}  // namespace

Snapshot::Snapshot(PageStore& pages, LiveRuns live) : pages_(pages), live_(std::move(live)) {
  // The page store reads neighbours on a shelf in one go.
  std::ranges::sort(live_.runs, {}, [](const Run& run) { return std::pair(run.grain, run.shelf); });
}

Status Snapshot::read(WorkspaceId workspace, std::span<const Subject> subjects, const Cover& cover, PageParts parts,
                      Visitor visit) {
  if (subjects.empty() || cover.empty()) return {};
  Cover spans = cover;
  spans.push_back(
      {Grain::fresh, std::ranges::min(cover, {}, &Span::from).from, std::ranges::max(cover, {}, &Span::to).to});
  const std::vector<Stretch> apart = stretches_of(subjects);
  const std::vector<Stretch> together{{subjects.front(), subjects.back()}};
  const auto key = [&](Subject subject, Second second) {
    return CellKey{static_cast<std::uint32_t>(workspace), subject, static_cast<std::uint32_t>(second)};
  };

  std::vector<Slice> slices;
  for (const Run& run : live_.runs) {
    for (const Span& span : spans) {
      if (span.grain != run.grain || run.last < span.from || run.first >= span.to) continue;
      for (const auto& [first, last] : std::ssize(apart) < run.pages ? apart : together) {
        slices.push_back({&run, key(first, span.from), key(last, span.to - 1)});
      }
    }
  }
  // Cells mostly come in order, so the search for the next wanted subject is rarely needed.
  Subject checked = 0;
  Subject wanted = subjects.front();
  return read(slices, parts, [&](std::size_t slice, const CellKey& found, const Cell& cell) {
    if (found.subject < checked || found.subject > wanted) wanted = *std::ranges::lower_bound(subjects, found.subject);
    checked = found.subject;
    const bool in_time = found.second >= slices[slice].low.second && found.second <= slices[slice].high.second;
    if (found.subject == wanted && in_time) visit(found, cell);
  });
}

Result<Cell> Snapshot::add_up(WorkspaceId workspace, std::span<const Subject> subjects, const Cover& cover,
                              Tally* tally) {
  Cell sum;
  bool sound = true;
  const PageParts parts = tally == nullptr ? PageParts::counts : PageParts::all;
  const Status status = read(workspace, subjects, cover, parts, [&](const CellKey& key, const Cell& cell) {
    sum.clicks += cell.clicks;
    sum.bots += cell.bots;
    if (tally != nullptr) sound &= tally->add(cell.details, key.subject);
  });
  if (!status) return status.error();
  if (!sound) return damaged_statistics();
  return sum;
}

Status Snapshot::read(std::span<const Slice> slices, PageParts parts,
                      FunctionRef<void(std::size_t, const CellKey&, const Cell&)> visit) {
  std::vector<PageRange> ranges;
  for (const Slice& slice : slices) {
    ranges.push_back({slice.run->address(), lowest_page_key(slice.low), highest_page_key(slice.high), kAllPages});
    if (read_.empty() || read_.back().id != slice.run->id) read_.push_back(*slice.run);
  }
  bool damaged = false;
  Status status = pages_.read(ranges, parts, [&](std::size_t index, const PageView& page) {
    const Slice& slice = slices[index];
    PageReader reader(slice.run->grain, page.counts, page.details);
    while (reader.next() && reader.key() <= slice.high) {
      if (reader.key() >= slice.low) visit(index, reader.key(), reader.cell());
    }
    damaged |= reader.damaged();
  });
  return damaged ? damaged_statistics() : status;
}

PageStore& Snapshot::pages_of(std::span<const Run> runs) {
  read_.insert(read_.end(), runs.begin(), runs.end());
  return pages_;
}

std::span<const Run> Snapshot::runs_read() {
  std::ranges::sort(read_, {}, &Run::id);
  read_.erase(std::ranges::unique(read_, {}, &Run::id).begin(), read_.end());
  return read_;
}

}  // namespace curto
