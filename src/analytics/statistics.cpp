#include "analytics/statistics.hpp"

#include <algorithm>
#include <memory>

#include "analytics/reports/ranking.hpp"
#include "analytics/reports/series.hpp"
#include "analytics/runs/names.hpp"
#include "analytics/runs/tally.hpp"

namespace curto {
namespace {

constexpr std::array kAllTimeGrains{Grain::fresh, Grain::total};
constexpr std::array kReportGrains{Grain::fresh, Grain::minute, Grain::quarter, Grain::day, Grain::total};

// Runs `work` on a snapshot, and on the period fitted to it.
template <typename Answer>
Result<Answer> in_period(RunStore store, const Period& period, FunctionRef<Result<Answer>(Snapshot&, Window&)> work) {
  return Snapshot::use(store, kReportGrains, [&](Snapshot& snapshot) -> Result<Answer> {
    Result<Window> window = Window::fit(period, snapshot.horizons());
    return window ? work(snapshot, *window) : window.error();
  });
}

// With a tally, the details are added to it.
Result<Totals> add_up(Snapshot& snapshot, WorkspaceId workspace, std::span<const Subject> subjects,
                      const Window& window, Tally* tally = nullptr) {
  const Result<Cell> sum = snapshot.add_up(workspace, subjects, window.cover(), tally);
  if (!sum) return sum.error();
  return Totals{window.coverage, sum->clicks, sum->bots};
}

Status break_down(Database& database, Tally& tally, ByDimension<std::vector<NameClicks>>& breakdowns) {
  std::vector<NumberedName> names;
  std::vector<std::int64_t> clicks;
  for (const Dimension dimension : kDimensions) {
    std::int64_t others = 0;
    for (const Counts::Entry& entry : tally.by(dimension).entries()) {
      if (entry.id == kOtherNames) {
        others += entry.clicks;
        continue;
      }
      names.push_back({dimension, static_cast<NameId>(entry.id)});
      clicks.push_back(entry.clicks);
    }
    others += tally.by(dimension).rest();
    if (others == 0) continue;
    names.push_back({dimension, kOtherNames});
    clicks.push_back(others);
  }
  Result<std::vector<std::string>> spelled = spell_names(database, names);
  if (!spelled) return spelled.error();
  for (std::size_t i = 0; i < names.size(); ++i) {
    breakdowns[names[i].dimension].push_back({std::move((*spelled)[i]), clicks[i]});
  }
  for (std::vector<NameClicks>& rows : breakdowns) {
    std::ranges::sort(rows, [](const NameClicks& a, const NameClicks& b) {
      return std::tie(b.clicks, a.name) < std::tie(a.clicks, b.name);
    });
  }
  return {};
}

}  // namespace

Result<Report> Statistics::report(const ReportQuery& query) {
  const Subject subject = query.scope.link ? link_subject(*query.scope.link) : kWholeWorkspace;
  return in_period<Report>(store_, query.period, [&](Snapshot& snapshot, Window& window) -> Result<Report> {
    Result<Series> series = read_series(snapshot, query, subject, window, to_second(store_.ledger.now()));
    if (!series) return series.error();
    const auto tally = std::make_unique<Tally>();
    Result<Totals> totals = add_up(snapshot, query.scope.workspace, {&subject, 1}, window, tally.get());
    if (!totals) return totals.error();

    std::int64_t in_series = 0;
    for (const Series::Point& point : series->points) in_series += point.clicks;
    if (in_series < totals->clicks) {
      totals->coverage.notes.push_back("Clicks before " + format_time(from_second(window.from)) +
                                       " are in every figure but the series.");
    }
    const std::int64_t uniques = std::min(tally->visitors().estimate(), totals->clicks);
    Report report{std::move(*totals), uniques, std::move(*series)};
    report.variants[0] = report.totals.clicks;
    for (const auto [variant, clicks] : tally->variants().entries()) {
      report.variants.at(variant) = clicks;
      report.variants[0] -= clicks;
    }
    if (const Status status = break_down(database_, *tally, report.breakdowns); !status) return status.error();
    return report;
  });
}

Result<std::vector<std::int64_t>> Statistics::totals(WorkspaceId workspace, std::span<const LinkId> links) {
  std::vector<std::int64_t> totals;
  if (links.empty()) return totals;
  const auto counted = Snapshot::use(
      store_, kAllTimeGrains, [&](Snapshot& snapshot) { return count_links(snapshot, workspace, links, {Span{}}); });
  if (!counted) return counted.error();
  for (const LinkClicks& link : *counted) totals.push_back(link.clicks);
  return totals;
}

Result<Totals> Statistics::sum_of_links(WorkspaceId workspace, std::span<const LinkId> links, const Period& period) {
  return in_period<Totals>(store_, period, [&](Snapshot& snapshot, const Window& window) {
    return add_up(snapshot, workspace, subjects_of(links), window);
  });
}

Result<Totals> Statistics::sum_of_domain(WorkspaceId workspace, DomainId domain, const Period& period) {
  return in_period<Totals>(store_, period, [&](Snapshot& snapshot, const Window& window) {
    return add_up(snapshot, workspace, std::array{domain_subject(domain)}, window);
  });
}

Result<std::vector<LinkClicks>> Statistics::most_clicked(WorkspaceId workspace, std::optional<LinkClicks> after,
                                                         std::size_t limit) {
  return Snapshot::use(store_, kAllTimeGrains,
                       [&](Snapshot& snapshot) { return rank_of_all_time(snapshot, workspace, after, limit); });
}

Result<TopLinks> Statistics::top_links(WorkspaceId workspace, const Period& period, std::size_t limit) {
  return in_period<TopLinks>(store_, period, [&](Snapshot& snapshot, const Window& window) -> Result<TopLinks> {
    Result<std::vector<LinkClicks>> links = window.all_time()
                                                ? rank_of_all_time(snapshot, workspace, std::nullopt, limit)
                                                : rank_in_period(snapshot, workspace, window.cover(), limit);
    if (!links) return links.error();
    return TopLinks{window.coverage, std::move(*links)};
  });
}

Result<RawClicks> Statistics::raw_clicks(const Scope& scope, const Period& period) {
  if (const Status status = check_period(period); !status) return status.error();
  // Without an end of its own, an export would chase the clicks that keep coming.
  const Time to = period.to.value_or(store_.ledger.now() + Duration{1});
  return RawClicks(store_, database_, scope, period.from ? clamp_to_second(*period.from) : 0,
                   clamp_to_second(to + Duration{999}));
}

}  // namespace curto
