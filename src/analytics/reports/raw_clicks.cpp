#include "analytics/reports/raw_clicks.hpp"

#include <algorithm>
#include <map>

#include "analytics/reports/snapshot.hpp"
#include "analytics/runs/names.hpp"
#include "analytics/runs/page_format.hpp"
#include "analytics/runs/run_scan.hpp"

namespace curto {
namespace {

constexpr std::size_t kClicksInPart = 2000;
constexpr std::size_t kBytesInFetch = 512UL << 10U;
constexpr std::size_t kRunsInFetch = 8;
constexpr std::array kRaw{Grain::raw};

// The first few runs from `from` on. Lowers `to` to where the first run that is left out begins.
std::vector<Run> next_runs(std::vector<Run> runs, Second from, Second& to) {
  std::erase_if(runs, [&](const Run& run) { return run.last < from || run.first >= to; });
  std::ranges::sort(runs, {}, &Run::first);
  for (std::size_t i = kRunsInFetch; i < runs.size(); ++i) {
    if (runs[i].first <= from) continue;
    to = runs[i].first;
    runs.resize(i);
  }
  return runs;
}

}  // namespace

Result<std::vector<RawClick>> RawClicks::next() {
  std::vector<Click> clicks;
  while (clicks.size() < kClicksInPart && (!seconds_.empty() || from_ < to_)) {
    if (seconds_.empty()) {
      if (const Status status = fetch(); !status) return status.error();
      continue;
    }
    PackedSecond& front = seconds_.front();
    VarintReader in(front.clicks);
    while (!in.empty() && clicks.size() < kClicksInPart) {
      Click click{.second = static_cast<std::uint32_t>(front.second)};
      read_traits(in, click.traits);
      click.link = in.number<LinkId>();
      if (scope_.link.value_or(click.link) == click.link) clicks.push_back(click);
    }
    if (in.failed()) return damaged_statistics();
    front.clicks.erase(0, front.clicks.size() - in.rest().size());
    if (front.clicks.empty()) seconds_.pop_front();
  }
  return spell(clicks);
}

Status RawClicks::fetch() {
  std::deque<PackedSecond> seconds;
  Second end = to_;
  Status status = Snapshot::use(store_, kRaw, [&](Snapshot& snapshot) {
    seconds.clear();
    end = to_;
    const std::vector<Run> runs = next_runs(snapshot.runs(), from_, end);
    const auto workspace = static_cast<std::uint32_t>(scope_.workspace);
    const KeyRange keys{{workspace, kWholeWorkspace, static_cast<std::uint32_t>(from_)},
                        {workspace, kWholeWorkspace, static_cast<std::uint32_t>(end - 1)}};
    std::size_t bytes = 0;
    return scan_runs(snapshot.pages_of(runs), runs, keys, PageParts::all, [&](const CellKey& key, const Cell& cell) {
      if (bytes >= kBytesInFetch && key.second != seconds.back().second) {
        end = key.second;
        return false;
      }
      seconds.push_back({key.second, std::string(cell.details)});
      bytes += cell.details.size() + sizeof(PackedSecond);
      return true;
    });
  });
  if (!status) return status;
  seconds_ = std::move(seconds);
  from_ = end;
  return {};
}

Result<std::vector<RawClick>> RawClicks::spell(std::span<const Click> clicks) {
  std::vector<NumberedName> names;
  ByDimension<std::map<NameId, std::size_t>> places;
  for (const Click& click : clicks) {
    for (const Dimension dimension : kDimensions) {
      const NameId id = click.traits.names[dimension];
      if (places[dimension].try_emplace(id, names.size()).second) names.push_back({dimension, id});
    }
  }
  const Result<std::vector<std::string>> spelled = spell_names(database_, names);
  if (!spelled) return spelled.error();
  std::vector<RawClick> rows;
  for (const Click& click : clicks) {
    RawClick& row = rows.emplace_back(RawClick{from_second(click.second), click.link, click.traits.bot});
    for (const Dimension dimension : kDimensions) {
      const NameId id = click.traits.names[dimension];
      if (id != kNoName) row.names[dimension] = (*spelled)[places[dimension][id]];
    }
  }
  return rows;
}

}  // namespace curto
