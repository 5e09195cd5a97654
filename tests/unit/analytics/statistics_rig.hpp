#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analytics/rollup/log_reader.hpp"
#include "analytics/statistics.hpp"
#include "support/databases.hpp"
#include "support/fake_clock.hpp"

namespace curto::testing {

// The value, or the test fails with the error.
template <typename T>
T must(Result<T> result) {  // NOLINT(performance-unnecessary-value-param): moved from, but for a Status
  if (!result) throw std::runtime_error(result.error().describe());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline Time at(std::string_view text) { return must(parse_time(text, "time")); }

// A click as a test sees it. Its names are borrowed.
struct TestClick {
  Time time;
  LinkId link = 1;
  WorkspaceId workspace = 1;
  DomainId domain = 0;
  std::uint64_t visitor = 0;
  bool bot = false;
  ByDimension<std::string_view> names;
  std::uint8_t variant = 0;
};

enum class StoreKind : std::uint8_t { sqlite, postgres, clickhouse };
void PrintTo(StoreKind kind, std::ostream* out);  // NOLINT(readability-identifier-naming): GoogleTest's name

// An empty statistics store of each kind, with a click log, and a clock that only the test moves.
class StatisticsRig : public ::testing::TestWithParam<StoreKind> {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::string pack(std::span<const TestClick> clicks);
  // Appends the clicks to the log, and rolls up all that is there.
  void feed(std::span<const TestClick> clicks);
  void drain();
  // Does all the merging, pruning and erasing that is due.
  void settle();
  Report report(const ReportQuery& query) { return must(statistics_->report(query)); }
  std::int64_t stored_bytes();

  [[nodiscard]] RunStore store() const { return {*ledger_, *pages_}; }
  // A handle on the same pages, through another handle on the database.
  std::unique_ptr<PageStore> open_pages(Database& database);

  FakeClock clock_;
  Retention retention_{std::chrono::days{30}, std::chrono::days{2}, std::chrono::days{365}, std::chrono::days{1825}};
  std::unique_ptr<ScratchDatabase> scratch_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<ClickLog> log_;
  std::unique_ptr<Ledger> ledger_;
  std::unique_ptr<PageStore> pages_;
  std::unique_ptr<Statistics> statistics_;

 private:
  std::string clickhouse_database_;
  std::int64_t batches_ = 0;
};

}  // namespace curto::testing

#define INSTANTIATE_ON_EACH_STORE(suite)                                                                     \
  INSTANTIATE_TEST_SUITE_P(On, suite,                                                                        \
                           ::testing::Values(StoreKind::sqlite, StoreKind::postgres, StoreKind::clickhouse), \
                           ::testing::PrintToStringParamName())
