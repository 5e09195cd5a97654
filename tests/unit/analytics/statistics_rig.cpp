#include "analytics/statistics_rig.hpp"

#include "analytics/capture/visitor_key.hpp"
#include "analytics/log/database_click_log.hpp"
#include "analytics/rollup/upkeep.hpp"
#include "analytics/runs/sql_page_store.hpp"
#include "analytics/runs/visitor_sketch.hpp"
#include "backends/clickhouse/clickhouse_client.hpp"
#include "backends/clickhouse/clickhouse_page_store.hpp"

namespace curto::testing {
namespace {

void tell_clickhouse(const std::string& statement) {
  must(must(ClickHouseClient::open(environment("TEST_CLICKHOUSE_URL"), system_clock()))->run(statement));
}

}  // namespace

void PrintTo(StoreKind kind, std::ostream* out) {
  *out << std::array{"sqlite", "postgres", "clickhouse"}.at(static_cast<std::size_t>(kind));
}

void StatisticsRig::SetUp() {
  const Dialect dialect = GetParam() == StoreKind::postgres ? Dialect::postgres : Dialect::sqlite;
  if (!ScratchDatabase::is_possible(dialect)) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
  if (GetParam() == StoreKind::clickhouse) {
    if (environment("TEST_CLICKHOUSE_URL").empty()) GTEST_SKIP() << "TEST_CLICKHOUSE_URL is not set";
    clickhouse_database_ = "curto_" + to_hex(random_bytes(8));
    tell_clickhouse("CREATE DATABASE " + clickhouse_database_);
  }
  scratch_ = std::make_unique<ScratchDatabase>(dialect);
  database_ = scratch_->open();
  for (const Schema& schema : {kClickLogSchema, kStatisticsSchema}) must(migrate(*database_, schema));
  log_ = make_database_click_log(*database_, clock_);
  ledger_ = std::make_unique<Ledger>(*database_, clock_);
  pages_ = open_pages(*database_);
  statistics_ = std::make_unique<Statistics>(store(), *database_);
}

void StatisticsRig::TearDown() {
  if (!clickhouse_database_.empty()) tell_clickhouse("DROP DATABASE " + clickhouse_database_);
}

std::unique_ptr<PageStore> StatisticsRig::open_pages(Database& database) {
  if (clickhouse_database_.empty()) return make_sql_page_store(database);
  return must(
      open_clickhouse_page_store(environment("TEST_CLICKHOUSE_URL") + "/" + clickhouse_database_, system_clock()));
}

std::string StatisticsRig::pack(std::span<const TestClick> clicks) {
  // All zeros, so that estimates are the same in every run.
  const VisitorKey key;
  BatchWriter batch;
  for (const TestClick& click : clicks) {
    Traits traits{key.mark({}, click.visitor), click.bot, click.variant};
    for (const Dimension dimension : kDimensions)
      traits.names[dimension] = batch.name(dimension, click.names[dimension]);
    batch.add({click.link, static_cast<std::uint32_t>(click.workspace), static_cast<std::uint32_t>(click.domain),
               static_cast<std::uint32_t>(to_second(click.time)), traits});
  }
  return batch.finish({1, ++batches_});
}

void StatisticsRig::feed(std::span<const TestClick> clicks) {
  must(log_->append(std::array{pack(clicks)}));
  drain();
}

void StatisticsRig::drain() {
  LogReader reader(*log_, store(), *database_, retention_);
  while (must(reader.step()).behind) continue;
}

void StatisticsRig::settle() {
  must(prune(*ledger_, retention_));
  while (must(merge_next(store(), kGrains, retention_))) continue;
  clock_.advance(std::chrono::seconds{5});
  must(erase_unused_pages(store()));
}

std::int64_t StatisticsRig::stored_bytes() {
  std::int64_t bytes = 0;
  for (const curto::Run& run : must(ledger_->live(kRolledUpGrains)).runs) bytes += run.bytes;
  return bytes;
}

}  // namespace curto::testing
