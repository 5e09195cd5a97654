// A click counts once whatever happens to the workers, and floods leave the rollups bounded.
#include <thread>

#include "analytics/log/database_click_log.hpp"
#include "analytics/rollup/merge_plan.hpp"
#include "analytics/rollup/upkeep.hpp"
#include "analytics/runs/counts.hpp"
#include "analytics/runs/names.hpp"
#include "analytics/statistics_rig.hpp"

namespace curto::testing {
namespace {

using namespace std::chrono_literals;

struct Killed {};

// Ends its user for good at a chosen write, which is then the last one to be committed.
class MortalDatabase final : public Database {
 public:
  MortalDatabase(Database& inner, int writes) : inner_(inner), writes_left_(writes) {}

  [[nodiscard]] Dialect dialect() const override { return inner_.dialect(); }
  Status read(FunctionRef<void(Connection&)> work) override { return inner_.read(work); }
  Status read_snapshot(FunctionRef<void(Connection&)> work) override { return inner_.read_snapshot(work); }
  std::string lineage(Connection& connection) override { return inner_.lineage(connection); }
  Status write(FunctionRef<Status(Connection&)> work) override {
    Status status = inner_.write(work);
    if (--writes_left_ == 0) throw Killed{};
    return status;
  }

 private:
  Database& inner_;
  int writes_left_;
};

class Rollup : public StatisticsRig {
 protected:
  // All that one worker does, on a database handle of its own.
  void work(Database& database) {
    const std::unique_ptr<ClickLog> log = make_database_click_log(database, clock_);
    const std::unique_ptr<PageStore> pages = open_pages(database);
    Ledger ledger(database, clock_);
    LogReader reader(*log, {ledger, *pages}, database, retention_);
    while (must(reader.step()).behind) continue;
    while (must(merge_next({ledger, *pages}, kGrains, retention_))) continue;
    must(erase_unused_pages({ledger, *pages}));
  }

  std::vector<TestClick> some_clicks(int count) {
    std::vector<TestClick> clicks;
    clicks.reserve(count);
    for (int i = 0; i < count; ++i) clicks.push_back({clock_.now(), 1 + (i % 3), 1, 0, 0, false, {"DE"}});
    return clicks;
  }

  void expect_counted(std::int64_t clicks) {
    for (const ReportQuery& query : {ReportQuery{{1}}, ReportQuery{{1}, {clock_.now() - 40h}, Interval::minute}}) {
      const Report got = report(query);
      ASSERT_EQ(got.totals.clicks, clicks);
      ASSERT_EQ(got.breakdowns[kCountry].at(0).clicks, clicks);
      std::int64_t in_series = 0;
      for (const Series::Point& point : got.series.points) in_series += point.clicks;
      ASSERT_EQ(in_series, clicks);
    }
    std::int64_t raw = 0;
    RawClicks reader = must(statistics_->raw_clicks({1}, {}));
    for (std::vector<RawClick> part; !(part = must(reader.next())).empty();) raw += std::ssize(part);
    ASSERT_EQ(raw, clicks);
  }

  std::int64_t count_rows(const std::string& table) {
    return *must(database_->fetch(
        [&](Connection& connection) { return connection.query_integer("SELECT COUNT(*) FROM " + table); }));
  }
};

TEST_P(Rollup, StaysExactWhereverAWorkerIsKilled) {
  std::int64_t sent = 0;
  int writes = 0;
  for (bool killed = true; killed;) {
    // With a fresh run that is due, the worker has a batch to count, a merge to do and runs to erase.
    feed(some_clicks(3));
    clock_.advance(6min);
    must(log_->append(std::array{pack(some_clicks(30))}));
    sent += 33;
    MortalDatabase mortal(*database_, ++writes);
    try {
      work(mortal);
      killed = false;
    } catch (const Killed&) {
      clock_.advance(1min);
      work(*database_);
    }
    SCOPED_TRACE(writes);
    ASSERT_NO_FATAL_FAILURE(expect_counted(sent));
  }
  EXPECT_GT(writes, 12);

  // What the dead left behind goes in the end.
  clock_.advance(7h);
  settle();
  EXPECT_EQ(count_rows("click_runs WHERE state <> 'live'"), 0);
  EXPECT_EQ(count_rows("click_batches"), 1);
}

TEST_P(Rollup, WorkersThatRaceForTheSameBatchesCountThemOnce) {
  constexpr int kRounds = 12;
  std::vector<std::string> batches;
  batches.reserve(kRounds);
  for (int round = 0; round < kRounds; ++round) batches.push_back(pack(some_clicks(10)));
  std::vector<std::jthread> workers;
  workers.reserve(3);
  for (int worker = 0; worker < 3; ++worker) {
    workers.emplace_back([&, worker] {
      const std::unique_ptr<Database> database = scratch_->open();
      for (int round = 0; round < kRounds; ++round) {
        must(log_->append({&batches[worker == 2 ? kRounds - 1 - round : round], 1}));
        work(*database);
      }
    });
  }
  workers.clear();
  expect_counted(kRounds * 10);
  EXPECT_EQ(count_rows("click_log"), 0);
}

TEST_P(Rollup, SkipsADamagedBatchAndGoesOn) {
  const std::string whole = pack(some_clicks(5));
  std::vector<std::string> batches{"nonsense", whole};
  for (std::size_t size = 1; size < whole.size(); size += 17) batches.insert(batches.begin(), whole.substr(0, size));
  must(log_->append(batches));
  drain();
  expect_counted(5);
  EXPECT_EQ(count_rows("click_log"), 0);
}

TEST_P(Rollup, AFloodOfNamesIsLumpedTogetherAndSparesOtherWorkspaces) {
  constexpr int kFlood = 6000;
  std::vector<std::int64_t> sizes;
  for (int round = 0; round < 4; ++round) {
    std::vector<std::string> names;
    names.reserve(kFlood);
    std::vector<TestClick> clicks(50, {.time = clock_.now(), .names = {"", "", "Firefox", "", "real.example"}});
    for (int i = 0; i < kFlood; ++i) {
      const std::string& name = names.emplace_back("made-up-" + std::to_string((round * kFlood) + i));
      clicks.push_back({.time = clock_.now(), .names = {"", "", name, "", name}});
    }
    const std::string own = "own" + std::to_string(round);
    clicks.push_back({clock_.now(), 2, 2, 0, 0, false, {"", "", "", "", own}});
    feed(clicks);
    clock_.advance(6min);
    settle();
    sizes.push_back(stored_bytes());
  }
  EXPECT_EQ(count_rows("click_names"), (2 * kNewNamesInDay) + 4);
  // Later rounds add counts, but no names.
  EXPECT_LT(sizes[3], sizes[0] * 3 / 2);

  const std::vector<NameClicks> referrers = report({{1}}).breakdowns[kReferrer];
  EXPECT_LE(referrers.size(), 1001);
  EXPECT_EQ(referrers[0].name, "(other)");
  EXPECT_EQ(referrers[1].name, "real.example");
  EXPECT_EQ(referrers[1].clicks, 200);
  std::int64_t sum = 0;
  for (const NameClicks& row : referrers) sum += row.clicks;
  EXPECT_EQ(sum, 4 * (kFlood + 50));
  EXPECT_EQ(report({{2}}).breakdowns[kReferrer].size(), 4);
}

TEST_P(Rollup, AMergeThatCannotFindItsPagesReplacesNothing) {
  feed(some_clicks(1));
  const curto::Run run = must(ledger_->live(std::array{Grain::fresh})).runs.at(0);
  must(pages_->erase_run(run.address()));
  clock_.advance(6min);
  EXPECT_FALSE(merge_next(store(), kGrains, retention_));
  EXPECT_EQ(must(ledger_->live(std::array{Grain::fresh})).runs.size(), 1);
}

TEST_P(Rollup, ErasesOneWorkspaceFromEveryGrainAndLeavesTheOthers) {
  for (const Duration age : {Duration{6min}, Duration{1s}}) {
    std::vector<TestClick> clicks = some_clicks(4);
    clicks.push_back({clock_.now(), 9, 2});
    feed(clicks);
    clock_.advance(age);
    settle();
  }
  must(statistics_->erase_workspace(2));
  while (must(purge_next(store(), retention_))) continue;
  expect_counted(8);
  for (const Period& period :
       {Period{}, Period{clock_.now() - 48h}, Period{clock_.now() - 7min}, Period{clock_.now() - 1h}}) {
    EXPECT_EQ(report({{2}, period}).totals.clicks, 0);
  }
  EXPECT_TRUE(must(must(statistics_->raw_clicks({2}, {})).next()).empty());
  clock_.advance(2h);
  EXPECT_FALSE(must(purge_next(store(), retention_)));
  EXPECT_EQ(count_rows("click_erasures"), 0);
}

TEST_P(Rollup, RefusesAnotherPageStoreOnceThereAreRuns) {
  must(ledger_->use_page_store("clickhouse"));
  must(ledger_->use_page_store("sql"));
  feed(some_clicks(1));
  must(ledger_->use_page_store("sql"));
  EXPECT_EQ(ledger_->use_page_store("clickhouse").error().field, "clicks.statistics");
}

INSTANTIATE_ON_EACH_STORE(Rollup);

TEST(Counts, StopShortOfOverflowing) {
  std::string packed;
  for (const std::uint64_t number : {~0ULL >> 1U, 2ULL, 7ULL, ~0ULL >> 1U, 7ULL, ~0ULL}) append_varint(packed, number);
  Counts counts;
  for (int round = 0; round < 3; ++round) {
    VarintReader reader(packed);
    counts.add(reader);
  }
  ASSERT_EQ(counts.entries().size(), 1U);
  EXPECT_EQ(counts.entries().front().clicks, std::int64_t{1} << 52U);
  EXPECT_EQ(counts.rest(), std::int64_t{1} << 52U);
}

TEST(MergePlan, KeepsRunsFewAndRewritesAClickAFewTimes) {
  std::vector<curto::Run> runs;
  constexpr std::int64_t kArrivals = 5000;
  constexpr std::int64_t kSize = 20'000;
  std::int64_t rewritten = 0;
  std::size_t most_runs = 0;
  for (std::int64_t id = 1; id <= kArrivals; ++id) {
    runs.push_back({.id = id, .grain = Grain::total, .bytes = kSize});
    for (Merge merge; !(merge = plan_merge(runs, {})).inputs.empty();) {
      curto::Run merged{.id = merge.inputs.front().id, .grain = Grain::total};
      for (const curto::Run& input : merge.inputs) {
        merged.bytes += input.bytes;
        std::erase_if(runs, [&](const curto::Run& run) { return run.id == input.id; });
      }
      runs.push_back(merged);
      rewritten += merged.bytes;
    }
    most_runs = std::max(most_runs, runs.size());
  }
  EXPECT_LE(most_runs, 20);
  EXPECT_LE(rewritten, 6 * kArrivals * kSize);
}

}  // namespace
}  // namespace curto::testing
