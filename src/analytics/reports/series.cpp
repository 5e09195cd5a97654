#include "analytics/reports/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "analytics/reports/calendar.hpp"
#include "analytics/runs/tally.hpp"

namespace curto {
namespace {

constexpr Second kMostPoints = 11'000;
constexpr Second kMostPointsWithUniques = 400;

struct Count {
  Second second;
  std::int64_t clicks;
};

Status check_length(const ReportQuery& query, Interval interval, Second length) {
  const Second most = query.series_uniques ? kMostPointsWithUniques : kMostPoints;
  constexpr std::array kLengths{kMinute, kHour, kDay};
  const auto index = static_cast<std::size_t>(interval);
  if (length / kLengths[index] <= most) return {};
  return invalid("interval", fmt::format("With interval {}, the series would have more than {} points. Ask for a "
                                         "longer interval, or a shorter range with from and to.",
                                         kIntervalNames[index], most));
}

class SeriesReader {
 public:
  SeriesReader(Snapshot& snapshot, const ReportQuery& query, Subject subject, Window& window, Calendar calendar)
      : snapshot_(snapshot),
        query_(query),
        subject_(subject),
        window_(window),
        calendar_(calendar),
        series_{query.interval, query.zone} {}

  Result<Series> read(Second now) {
    Second from = window_.from;
    Second end = query_.period.to ? window_.to : now + 1;
    Status status;
    if (!query_.period.from) {
      if (status = read_counts(Grain::day, from); !status) return status.error();
      if (counts_.empty()) return series_;
      from = round_down(first_click(), kDay);
    }

    const Grain grain = settle_grain(from);
    if (query_.period.from) status = check_length(query_, series_.interval, end - from);
    if (!status) return status.error();
    if (query_.period.from || grain != Grain::day) status = read_counts(grain, from);
    if (!status) return status.error();
    if (!query_.period.from) from = first_click();
    // Another node's clock may be ahead of this one's.
    if (!counts_.empty()) end = std::max(end, std::ranges::max(counts_, {}, &Count::second).second + 1);
    if (status = check_length(query_, series_.interval, end - from); !status) return status.error();
    if (from < end) fill_points(from, end);
    if (query_.series_uniques) status = fill_uniques();
    if (!status) return status.error();
    return std::move(series_);
  }

 private:
  [[nodiscard]] Second first_click() const {
    return counts_.empty() ? kEndOfTime : std::ranges::min(counts_, {}, &Count::second).second;
  }

  Status read_counts(Grain grain, Second from) {
    counts_.clear();
    return snapshot_.read(query_.scope.workspace, {&subject_, 1}, cover_with(grain, from, window_.to),
                          PageParts::counts, [&](const CellKey& key, const Cell& cell) {
                            if (cell.clicks > 0) counts_.push_back({key.second, cell.clicks});
                          });
  }

  // The grain to read from `from` on, after making the series as coarse as it has to be.
  Grain settle_grain(Second from) {
    const auto gone = [&](Grain grain, std::string_view what, std::string_view instead) {
      const Second horizon = snapshot_.horizons()[grain];
      if (from >= horizon) return false;
      window_.coverage.notes.push_back(fmt::format("{} are kept from {} on, so the series is in {}.", what,
                                                   format_time(from_second(horizon)), instead));
      return true;
    };
    if (series_.interval == Interval::day && calendar_.is_utc()) return Grain::day;
    if (gone(Grain::quarter, "Hours and time zones", "UTC days")) {
      series_ = {Interval::day, "UTC"};
      calendar_ = {};
      return Grain::day;
    }
    if (series_.interval == Interval::minute && gone(Grain::minute, "Minutes", "hours"))
      series_.interval = Interval::hour;
    return series_.interval == Interval::minute ? Grain::minute : Grain::quarter;
  }

  void fill_points(Second from, Second end) {
    for (Second start = calendar_.start_of(series_.interval, from); start < end;
         start = calendar_.next_after(series_.interval, start)) {
      starts_.push_back(start);
      series_.points.push_back({calendar_.format(start)});
    }
    starts_.push_back(calendar_.next_after(series_.interval, starts_.back()));
    // Each run's counts are in order of time, so most belong where the one before did.
    std::size_t point = 0;
    for (const auto [second, clicks] : counts_) {
      if (second < starts_[point] || second >= starts_[point + 1]) {
        point = std::ranges::upper_bound(starts_, second) - starts_.begin() - 1;
      }
      series_.points[point].clicks += clicks;
    }
  }

  Status fill_uniques() {
    const auto tally = std::make_unique<Tally>();
    for (std::size_t i = 0; i < series_.points.size(); ++i) {
      Series::Point& point = series_.points[i];
      point.uniques = 0;
      if (point.clicks == 0) continue;
      const Cover cover =
          cover_with(Grain::day, std::max(starts_[i], window_.from), std::min(starts_[i + 1], window_.to));
      const Result<Cell> sum = snapshot_.add_up(query_.scope.workspace, {&subject_, 1}, cover, tally.get());
      if (!sum) return sum.error();
      point.uniques = std::min(tally->visitors().estimate(), point.clicks);
      tally->clear();
    }
    return {};
  }

  Snapshot& snapshot_;
  const ReportQuery& query_;
  Subject subject_;
  Window& window_;
  Calendar calendar_;
  Series series_;
  std::vector<Count> counts_;
  // Of the points, and then of what would follow the last.
  std::vector<Second> starts_;
};

}  // namespace

Result<Series> read_series(Snapshot& snapshot, const ReportQuery& query, Subject subject, Window& window, Second now) {
  const Result<Calendar> calendar = Calendar::in_zone(query.zone);
  if (!calendar) return calendar.error();
  return SeriesReader(snapshot, query, subject, window, *calendar).read(now);
}

}  // namespace curto
