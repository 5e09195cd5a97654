#include "analytics/rollup/first_runs.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "analytics/runs/run_writer.hpp"

namespace curto {
namespace {

// Clicks are sorted as numbers that have a click's index in their low bits, and what it is sorted by above them.
using Order = std::span<std::uint64_t>;
constexpr unsigned kIndexBits = 22;
constexpr std::uint64_t kIndexMask = (1U << kIndexBits) - 1;

class ClickSorter {
 public:
  explicit ClickSorter(std::span<const Click> clicks) : clicks_(clicks) {}

  [[nodiscard]] const Click& operator[](std::uint64_t item) const { return clicks_[item & kIndexMask]; }

  // Stable. A radix sort, because a sort by comparisons would take longer than all the rest of a rollup.
  void sort(Order order, auto field) {
    std::uint64_t differing = 0;
    for (std::uint64_t& item : order) {
      item = static_cast<std::uint64_t>((*this)[item].*field) << kIndexBits | (item & kIndexMask);
      differing |= item ^ order.front();
    }
    const auto key = [](std::uint64_t item) { return item >> kIndexBits; };
    if (std::ranges::is_sorted(order, {}, key)) return;
    if (order.size() < kDigits / 8) return void(std::ranges::stable_sort(order, {}, key));
    for (unsigned shift = kIndexBits; shift < 64; shift += kDigitBits) {
      if ((differing >> shift) % kDigits != 0) sort_by_digit(order, shift);
    }
  }

 private:
  static constexpr unsigned kDigitBits = 11;
  static constexpr std::size_t kDigits = 1U << kDigitBits;

  void sort_by_digit(Order order, unsigned shift) {
    scratch_.assign(order.begin(), order.end());
    std::array<std::uint32_t, kDigits> places{};
    for (const std::uint64_t item : scratch_) ++places[(item >> shift) % kDigits];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const std::uint64_t item : scratch_) order[places[(item >> shift) % kDigits]++] = item;
  }

  std::span<const Click> clicks_;
  std::vector<std::uint64_t> scratch_;
};

// Calls `visit` with each stretch of `order` whose clicks agree in `field`.
void for_each_group(const ClickSorter& clicks, Order order, auto field, const auto& visit) {
  while (!order.empty()) {
    const auto value = clicks[order.front()].*field;
    const auto end = std::ranges::find_if(order, [&](std::uint64_t item) { return clicks[item].*field != value; });
    const Order group(order.begin(), end);
    order = order.subspan(group.size());
    visit(value, group);
  }
}

// The raw clicks of a second are also the details of the workspace's cell.
void write_seconds(const ClickSorter& clicks, Order order, RunWriter& raw, RunWriter& fresh) {
  constexpr std::size_t kClicksInCell = 1024;
  std::vector<char> details(std::min(order.size(), kClicksInCell) * kLongestStoredClick);
  for_each_group(clicks, order, &Click::second, [&](std::uint32_t second, Order group) {
    const CellKey key{clicks[group.front()].workspace, kWholeWorkspace, second};
    for (std::size_t start = 0; start < group.size(); start += kClicksInCell) {
      Cell cell;
      char* end = details.data();
      for (const std::uint64_t item : group.subspan(start, std::min(kClicksInCell, group.size() - start))) {
        ++(clicks[item].traits.bot ? cell.bots : cell.clicks);
        end = put_click(end, clicks[item], kWholeWorkspace);
      }
      cell.details = {details.data(), end};
      raw.add(key, cell);
      fresh.add(key, cell);
    }
  });
}

void write_domains(const ClickSorter& clicks, Order order, RunWriter& fresh) {
  std::map<CellKey, Cell> cells;
  auto last = cells.end();
  for (const std::uint64_t item : order) {
    const Click& click = clicks[item];
    const CellKey key{click.workspace, domain_subject(click.domain), click.second};
    if (last == cells.end() || last->first != key) last = cells.try_emplace(key).first;
    ++(click.traits.bot ? last->second.bots : last->second.clicks);
  }
  for (const auto& [key, cell] : cells) fresh.add(key, cell);
}

void write_links(const ClickSorter& clicks, Order order, RunWriter& fresh) {
  constexpr std::size_t kAhead = 12;
  constexpr std::size_t kClicksInRound = 256;
  // Packing some before they are added spares the processor a wait for each one's bytes.
  std::array<char, kClicksInRound * kLongestStoredClick> packed;
  std::array<char*, kClicksInRound + 1> starts{packed.data()};
  for (std::size_t first = 0; first < order.size(); first += kClicksInRound) {
    const std::size_t count = std::min(kClicksInRound, order.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(&clicks[order[std::min(first + i + kAhead, order.size() - 1)]]);
      starts[i + 1] = put_click(starts[i], clicks[order[first + i]], kFirstLink);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Click& click = clicks[order[first + i]];
      fresh.add({click.workspace, link_subject(click.link), click.second},
                click.traits.bot ? Cell{.bots = 1} : Cell{.clicks = 1, .details = {starts[i], starts[i + 1]}});
    }
  }
}

}  // namespace

Result<std::vector<Run>> write_first_runs(RunStore store, std::span<const Click> clicks, Second raw_horizon) {
  RunWriter raw(store, Grain::raw, raw_horizon);
  RunWriter fresh(store, Grain::fresh);
  ClickSorter sorter(clicks);
  std::vector<std::uint64_t> all(clicks.size());
  std::iota(all.begin(), all.end(), 0);
  sorter.sort(all, &Click::second);
  sorter.sort(all, &Click::workspace);
  for_each_group(sorter, all, &Click::workspace, [&](std::uint32_t /*workspace*/, Order order) {
    write_seconds(sorter, order, raw, fresh);
    write_domains(sorter, order, fresh);
    sorter.sort(order, &Click::link);
    write_links(sorter, order, fresh);
  });
  std::vector<Run> drafts;
  for (RunWriter* writer : {&raw, &fresh}) {
    if (const Status status = writer->finish(drafts); !status) return status.error();
  }
  return drafts;
}

}  // namespace curto
