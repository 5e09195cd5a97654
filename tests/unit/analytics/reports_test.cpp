// Time zones, ranges and retention.
#include "analytics/statistics_rig.hpp"

namespace curto::testing {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using Points = std::vector<std::pair<std::string, std::int64_t>>;

class Reports : public StatisticsRig {
 protected:
  // Each is counted at its time, and then rolled up.
  void click_at(std::initializer_list<std::string_view> times) {
    for (const std::string_view time : times) {
      clock_.set(at(time));
      feed(std::array{TestClick{.time = at(time), .visitor = ++visitors_, .names = {"FR"}}});
      clock_.advance(6min);
      settle();
    }
  }

  Points series(Interval interval, std::string zone, Period period = {}) {
    Points points;
    for (const auto& [start, clicks, uniques] : report({{1, 1}, period, interval, std::move(zone)}).series.points) {
      points.emplace_back(start, clicks);
    }
    return points;
  }

  std::string refused_field(const ReportQuery& query) {
    const Result<Report> answer = statistics_->report(query);
    return !answer && answer.error().kind == ErrorKind::invalid ? answer.error().field : "(none)";
  }

 private:
  std::uint64_t visitors_ = 0;
};

TEST_P(Reports, G2AClickFallsOnTheDayOfTheZoneAskedFor) {
  click_at({"2026-03-21T02:00:00Z"});
  EXPECT_EQ(series(Interval::day, "UTC"), (Points{{"2026-03-21T00:00:00Z", 1}}));
  EXPECT_EQ(series(Interval::day, "America/New_York"), (Points{{"2026-03-20T00:00:00-04:00", 1}}));
}

TEST_P(Reports, G3ADayMayHaveTwentyFiveHours) {
  click_at({"2026-10-24T22:00:00Z", "2026-10-25T22:30:00Z"});
  EXPECT_EQ(series(Interval::day, "Europe/Berlin"), (Points{{"2026-10-25T00:00:00+02:00", 2}}));
  const Points hours = series(Interval::hour, "Europe/Berlin");
  ASSERT_EQ(hours.size(), 25);
  EXPECT_EQ(hours[2].first, "2026-10-25T02:00:00+02:00");
  EXPECT_EQ(hours[3].first, "2026-10-25T02:00:00+01:00");
}

TEST_P(Reports, DaysAreExactAtOddOffsetsAndWhereMidnightIsSkipped) {
  click_at({"2026-09-05T18:14:59Z", "2026-09-05T18:15:00Z", "2026-09-06T04:00:00Z"});
  EXPECT_EQ(series(Interval::day, "Asia/Kathmandu"),
            (Points{{"2026-09-05T00:00:00+05:45", 1}, {"2026-09-06T00:00:00+05:45", 2}}));
  EXPECT_EQ(series(Interval::day, "America/Santiago"),
            (Points{{"2026-09-05T00:00:00-04:00", 2}, {"2026-09-06T01:00:00-03:00", 1}}));
}

TEST_P(Reports, EachPointHasItsOwnUniqueVisitorsWhenAsked) {
  std::vector<TestClick> clicks;
  for (const auto& [time, visitor] : {std::pair{"2026-05-01T21:00:00Z", 1U},
                                      {"2026-05-01T21:59:00Z", 1U},
                                      {"2026-05-01T22:00:00Z", 1U},
                                      {"2026-05-02T09:00:00Z", 2U}}) {
    clicks.push_back({.time = at(time), .visitor = visitor});
  }
  clock_.set(at("2026-05-03T12:00:00Z"));
  feed(clicks);
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<std::int64_t> uniques;
    for (const Series::Point& point : report({{1}, {}, Interval::day, "Europe/Berlin", true}).series.points)
      uniques.push_back(point.uniques.value());
    EXPECT_EQ(uniques, (std::vector<std::int64_t>{1, 2, 0}));
    clock_.advance(6min);
    settle();
  }
}

TEST_P(Reports, EmptyIntervalsAreZerosAndTheEndIsLeftOut) {
  EXPECT_EQ(series(Interval::day, "UTC"), Points{});
  click_at({"2026-05-01T10:01:30Z", "2026-05-01T10:08:00Z"});
  EXPECT_EQ(series(Interval::minute, "UTC", {at("2026-05-01T10:00:20Z"), at("2026-05-01T10:02:01Z")}),
            (Points{{"2026-05-01T10:00:00Z", 0}, {"2026-05-01T10:01:00Z", 1}, {"2026-05-01T10:02:00Z", 0}}));
  EXPECT_EQ(report({{1}, {at("2026-05-01T10:02:00Z"), at("2026-05-01T10:08:00Z")}}).totals.clicks, 0);
  EXPECT_EQ(report({{1}, {at("2030-01-01T00:00:00Z")}}).series.points.size(), 0);
  EXPECT_EQ(report({{1}, {at("0001-01-01T00:00:00Z"), at("0002-01-01T00:00:00Z")}}).totals.clicks, 0);
}

TEST_P(Reports, PruningMakesOldRangesCoarserAndChangesNoTotal) {
  click_at({"2026-03-21T02:07:00Z", "2026-03-21T02:20:00Z"});
  const Period range{at("2026-03-21T02:10:00Z"), at("2026-03-21T03:00:00Z")};
  const auto age_by = [&](days time) {
    clock_.advance(time);
    settle();
    const Report all = report({{1, 1}});
    EXPECT_EQ(all.totals.clicks, 2);
    EXPECT_EQ(all.uniques, 2);
    EXPECT_EQ(all.breakdowns[kCountry].at(0).clicks, 2);
    return report({{1}, range, Interval::minute, "America/New_York"});
  };
  const auto raw_clicks = [&] { return must(must(statistics_->raw_clicks({1}, {})).next()).size(); };

  Report old = age_by(days{1});
  EXPECT_EQ(old.totals.clicks, 1);
  EXPECT_EQ(old.series.interval, Interval::minute);
  EXPECT_TRUE(old.totals.coverage.notes.empty());

  old = age_by(days{28});
  EXPECT_EQ(old.totals.coverage.period.from, at("2026-03-21T02:00:00Z"));
  EXPECT_EQ(old.series.points.at(0).start, "2026-03-20T22:00:00-04:00");
  EXPECT_EQ(old.series.points.at(0).clicks, 2);
  EXPECT_EQ(old.series.interval, Interval::hour);
  EXPECT_EQ(old.totals.coverage.notes.size(), 2);
  EXPECT_EQ(raw_clicks(), 2);

  old = age_by(days{380});
  EXPECT_EQ(old.series.zone, "UTC");
  EXPECT_EQ(old.series.points.at(0).start, "2026-03-21T00:00:00Z");
  EXPECT_EQ(old.series.points.at(0).clicks, 2);
  EXPECT_EQ(raw_clicks(), 0);

  old = age_by(days{1500});
  EXPECT_EQ(old.totals.clicks, 0);
  EXPECT_TRUE(old.totals.coverage.notes.at(0).ends_with("only in the totals of all time."));
  EXPECT_EQ(report({{1}}).totals.coverage.notes.size(), 1);
  for (const curto::Run& run : must(ledger_->live(kGrains)).runs) EXPECT_EQ(run.grain, Grain::total);
}

TEST_P(Reports, ARetentionOfZeroWritesNoRawClick) {
  retention_.raw = {};
  click_at({"2026-03-21T02:07:00Z"});
  EXPECT_EQ(report({{1}}).totals.clicks, 1);
  EXPECT_TRUE(must(ledger_->live(std::array{Grain::raw})).runs.empty());
}

TEST_P(Reports, NamesWhatCannotBeAnswered) {
  const Time now = clock_.now();
  EXPECT_EQ(refused_field({{1}, {now, now}}), "to");
  EXPECT_EQ(refused_field({{1}, {now - days{30}}, Interval::minute}), "interval");
  EXPECT_EQ(refused_field({{1}, {now, at("9999-01-01T00:00:00Z")}, Interval::hour}), "interval");
  for (const char* zone :
       {"Mars/Olympus", "Europe", "../UTC", "/etc/localtime", "localtime", "+02:00", "Fixed/UTC+01:00:00"}) {
    EXPECT_EQ(refused_field({{1}, {}, Interval::day, zone}), "tz") << zone;
  }
}

INSTANTIATE_ON_EACH_STORE(Reports);

}  // namespace
}  // namespace curto::testing
