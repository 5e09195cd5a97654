// Holds the statistics against a plain count of the same clicks.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "analytics/statistics_rig.hpp"

namespace curto::testing {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr int kSteps = 40;
constexpr int kClicksInStep = 25'000;
constexpr std::uint64_t kVisitors = 100'000;
constexpr ByDimension<std::size_t> kNameCounts{60, 4, 25, 9, 400};

bool ranks_before(const LinkClicks& a, const LinkClicks& b) {
  return std::pair(a.clicks, a.link) > std::pair(b.clicks, b.link);
}

// Notes how much is read.
class MeteredPages final : public PageStore {
 public:
  explicit MeteredPages(PageStore& inner) : inner_(inner) {}

  Status add(const RunAddress& address, std::span<const Page> pages) override { return inner_.add(address, pages); }
  Status erase_run(const RunAddress& address) override { return inner_.erase_run(address); }
  Status erase_shelf(const RunAddress& address) override { return inner_.erase_shelf(address); }
  Status read(std::span<const PageRange> ranges, PageParts parts, OnPage on_page) override {
    return inner_.read(ranges, parts, [&](std::size_t range, const PageView& page) {
      ++pages_read;
      on_page(range, page);
    });
  }

  std::int64_t pages_read = 0;

 private:
  PageStore& inner_;
};

class PlainCount : public StatisticsRig {
 protected:
  // Seventy days, with the last quarter of the clicks in the last hours. Some come late, and some batches twice.
  void play_stream() {
    for (const Dimension dimension : kDimensions) {
      names_[dimension] = {""};
      while (names_[dimension].size() < kNameCounts[dimension])
        names_[dimension].push_back("n" + std::to_string(names_[dimension].size()));
    }
    clock_.set(at("2026-08-18T09:41:07Z"));
    for (int step = 0; step < kSteps; ++step) {
      const Duration length = step < 30 ? Duration{56h} : step < 34 ? Duration{37min} : Duration{20s};
      clock_.advance(length);
      const std::size_t first = clicks_.size();
      for (int i = 0; i < kClicksInStep; ++i) clicks_.push_back(make_click(i % 100 == 0 ? length + 30h : length));
      const std::string batch = pack(std::span(clicks_).subspan(first));
      for (int times = step % 7 == 0 ? 2 : 1; times > 0; --times) {
        must(log_->append({&batch, 1}));
        drain();
      }
      settle();
    }
  }

  void expect_exact(const ReportQuery& query) {
    const Report got = report(query);
    EXPECT_TRUE(got.totals.coverage.notes.empty());
    std::int64_t clicks = 0;
    std::int64_t bots = 0;
    std::vector<bool> visitors(kVisitors);
    ByDimension<std::map<const char*, std::int64_t>> by_name;
    std::array<std::int64_t, kVariants> variants{};
    std::vector<Time> starts;
    starts.reserve(got.series.points.size());
    for (const Series::Point& point : got.series.points) starts.push_back(at(point.start));
    std::vector<std::int64_t> series(starts.size());
    for (const TestClick& click : clicks_) {
      if (!is_in(click, query.scope, query.period)) continue;
      ++(click.bot ? bots : clicks);
      if (click.bot) continue;
      visitors[click.visitor] = true;
      ++variants[click.variant];
      ++series.at(std::ranges::upper_bound(starts, click.time) - starts.begin() - 1);
      for (const Dimension dimension : kDimensions) ++by_name[dimension][click.names[dimension].data()];
    }

    ASSERT_GT(clicks, 0);
    EXPECT_EQ(got.totals.clicks, clicks);
    EXPECT_EQ(got.totals.bots, bots);
    EXPECT_EQ(got.variants, variants);
    const auto uniques = static_cast<double>(std::ranges::count(visitors, true));
    EXPECT_NEAR(got.uniques, uniques, 1 + (uniques * 0.02));
    for (std::size_t i = 0; i < series.size(); ++i)
      ASSERT_EQ(got.series.points[i].clicks, series[i]) << got.series.points[i].start;
    for (const Dimension dimension : kDimensions) {
      std::map<std::string, std::int64_t> wanted;
      for (const auto& [name, count] : by_name[dimension]) {
        wanted[*name != 0 ? name : dimension == kReferrer ? "(direct)" : "(unknown)"] = count;
      }
      std::map<std::string, std::int64_t> found;
      for (const auto& [name, count] : got.breakdowns[dimension]) found[name] += count;
      EXPECT_EQ(found, wanted);
    }
  }

  std::vector<LinkClicks> ranked(WorkspaceId workspace, const Period& period) {
    std::map<LinkId, std::int64_t> counts;
    for (const TestClick& click : clicks_) {
      if (!click.bot && is_in(click, {workspace}, period)) ++counts[click.link];
    }
    std::vector<LinkClicks> links;
    links.reserve(counts.size());
    for (const auto& [link, clicks] : counts) links.push_back({link, clicks});
    std::ranges::sort(links, ranks_before);
    return links;
  }

  void expect_exact_rankings(const Period& period) {
    const std::vector<LinkClicks> all_time = ranked(1, {});
    std::vector<LinkClicks> paged;
    for (const std::size_t limit : {10, 10, 50, 1000, 10'000}) {
      const auto page =
          must(statistics_->most_clicked(1, paged.empty() ? std::nullopt : std::optional(paged.back()), limit));
      paged.insert(paged.end(), page.begin(), page.end());
    }
    EXPECT_EQ(paged, all_time);

    std::vector<LinkId> links{999'999'999};
    std::vector<std::int64_t> totals{0};
    for (std::size_t i = 0; i < all_time.size(); i += 7) {
      links.push_back(all_time[i].link);
      totals.push_back(all_time[i].clicks);
    }
    EXPECT_EQ(must(statistics_->totals(1, links)), totals);
    EXPECT_EQ(must(statistics_->totals(2, links)), std::vector<std::int64_t>(links.size()));

    const std::vector<LinkClicks> in_period = ranked(1, period);
    EXPECT_EQ(must(statistics_->top_links(1, period, 20)).links,
              std::vector(in_period.begin(), in_period.begin() + 20));
    std::ranges::sort(links);
    std::int64_t tagged = 0;
    std::int64_t on_domain = 0;
    for (const auto& [link, clicks] : in_period) {
      tagged += std::ranges::binary_search(links, link) ? clicks : 0;
      on_domain += domain_of(link) == 5 ? clicks : 0;
    }
    EXPECT_EQ(must(statistics_->sum_of_links(1, links, period)).clicks, tagged);
    EXPECT_EQ(must(statistics_->sum_of_domain(1, 5, period)).clicks, on_domain);
  }

  void expect_exact_raw_clicks(const Scope& scope, const Period& period) {
    using Line = std::tuple<Second, LinkId, bool, std::string, std::string>;
    std::vector<Line> wanted;
    for (const TestClick& click : clicks_) {
      if (!is_in(click, scope, period)) continue;
      wanted.emplace_back(to_second(click.time), click.link, click.bot, click.names[kCountry], click.names[kReferrer]);
    }
    std::vector<Line> found;
    RawClicks raw = must(statistics_->raw_clicks(scope, period));
    for (std::vector<RawClick> part; !(part = must(raw.next())).empty();) {
      for (const auto& [time, link, bot, names] : part)
        found.emplace_back(to_second(time), link, bot, names[kCountry], names[kReferrer]);
    }
    EXPECT_TRUE(std::ranges::is_sorted(found, {}, [](const Line& line) { return std::get<0>(line); }));
    std::ranges::sort(wanted);
    std::ranges::sort(found);
    ASSERT_GT(wanted.size(), 2000);
    EXPECT_TRUE(found == wanted) << found.size() << " clicks, not " << wanted.size();
  }

  // The link that is so far down the order of popularity.
  static LinkId link_at(LinkId rank) { return 1 + (rank * 7919 % 10'007) + (rank % 3 == 0 ? LinkId{1} << 40U : 0); }

 private:
  static DomainId domain_of(LinkId link) { return link % 4 == 0 ? 5 : kDefaultDomain; }

  static bool is_in(const TestClick& click, const Scope& scope, const Period& period) {
    return click.workspace == scope.workspace && (!scope.link || click.link == *scope.link) &&
           (!period.from || click.time >= *period.from) && (!period.to || click.time < *period.to);
  }

  std::size_t zipf(std::size_t count) {
    return static_cast<std::size_t>(std::pow(count + 1.0, static_cast<double>(random_() % 1'000'000) / 1e6)) - 1;
  }

  TestClick make_click(Duration oldest) {
    const auto rank = static_cast<LinkId>(zipf(5000));
    TestClick click{clock_.now() - Duration{random_() % oldest.count()}, link_at(rank),
                    rank % 10 == 9 ? 2 + (rank % 3) : 1};
    click.domain = domain_of(click.link);
    click.visitor = random_() % kVisitors;
    click.variant = rank % 2 == 0 ? 0 : random_() % kVariants;
    click.bot = random_() % 20 == 0;
    for (const Dimension dimension : kDimensions)
      click.names[dimension] = names_[dimension][zipf(kNameCounts[dimension])];
    return click;
  }

  std::mt19937_64 random_{2026};
  ByDimension<std::vector<std::string>> names_;
  std::vector<TestClick> clicks_;
};

TEST_P(PlainCount, AgreesOnAMillionClicks) {
  play_stream();
  const Time now = std::chrono::floor<std::chrono::minutes>(clock_.now());
  const Period kathmandu_days{at("2026-09-10T00:00:00+05:45"), at("2026-09-16T00:00:00+05:45")};
  const Period odd_minutes{now - 26h - 7min, now - 3min};
  const std::vector<ReportQuery> queries{
      {{1}},
      {{1}, kathmandu_days, Interval::day, "Asia/Kathmandu"},
      {{1}, {now - 95min}, Interval::minute},
      {{2}, {}, Interval::hour, "Europe/Berlin"},
      {{3}, odd_minutes, Interval::hour, "Asia/Kolkata"},
      {{1, link_at(0)}, {}, Interval::day, "America/New_York"},
      {{1, link_at(1)}, odd_minutes, Interval::minute},
      {{1, link_at(40)}, {std::nullopt, at("2026-10-01T12:15:00Z")}},
      {{1, link_at(4321)}},
  };
  for (std::size_t i = 0; i < queries.size(); ++i) {
    SCOPED_TRACE(i);
    expect_exact(queries[i]);
  }
  expect_exact_rankings(odd_minutes);
  expect_exact_raw_clicks({2}, {now - days{20}});
  expect_exact_raw_clicks({1, link_at(3)}, {now - days{3}, now});
}

TEST_P(PlainCount, L1L2TheOverviewAndTheFirstPageReadNoMoreWhenThereIsMore) {
  const auto pages_read_with = [&](WorkspaceId workspace, LinkId links) {
    std::vector<TestClick> clicks;
    for (LinkId link = 1; link <= links; ++link) {
      clicks.insert(clicks.end(), 1 + (links / 20 / link), {clock_.now(), link, workspace});
    }
    feed(clicks);
    clock_.advance(6min);
    settle();
    MeteredPages pages(*pages_);
    Statistics statistics({*ledger_, pages}, *database_);
    EXPECT_EQ(must(statistics.report({{workspace}})).totals.clicks, std::ssize(clicks));
    EXPECT_EQ(must(statistics.report({{workspace, 1}})).totals.clicks, 1 + (links / 20));
    EXPECT_EQ(must(statistics.most_clicked(workspace, std::nullopt, 5)).front().link, 1);
    return pages.pages_read;
  };
  const std::int64_t few = pages_read_with(1, 1500);
  EXPECT_LE(pages_read_with(2, 100'000), 2 * few);
}

INSTANTIATE_ON_EACH_STORE(PlainCount);

}  // namespace
}  // namespace curto::testing
