#include "app/analytics_stores.hpp"

#include <fmt/core.h>

#include "analytics/capture/visitor_key.hpp"
#include "analytics/log/database_click_log.hpp"
#include "analytics/rollup/log_reader.hpp"
#include "analytics/runs/sql_page_store.hpp"
#include "backends/clickhouse/clickhouse_page_store.hpp"
#include "backends/kafka/kafka_click_log.hpp"
#include "backends/postgres/postgres_database.hpp"
#include "backends/redis/redis_click_log.hpp"
#include "backends/sqlite/sqlite_database.hpp"
#include "store/store_files.hpp"

namespace curto {
namespace {

// For a worker's four threads, and as many reports at once.
constexpr unsigned kStatisticsConnections = 8;

// Empty where the log is in the database.
std::string log_url(const Settings& settings) {
  if (settings.clicks_log == "database") return {};
  return settings.clicks_log.empty() ? settings.redis : settings.clicks_log;
}

Result<std::unique_ptr<Database>> open_file(const std::filesystem::path& file) {
  Result<std::unique_ptr<Database>> database = open_sqlite(file, Durability::process);
  if (!database) return database;
  // Most pages are written once and not read again soon, so a large cache would hold them for nothing.
  const Status status =
      (*database)->apply([](Connection& connection) { connection.run_script("PRAGMA cache_size = -2048"); });
  if (!status) return status.error();
  return database;
}

Status roll_up_the_log(Database& click_database, const StatisticsStore& store, const Retention& retention,
                       const Clock& clock) {
  Status status =
      click_database.apply([](Connection& connection) { connection.execute("DELETE FROM click_log_claims", {}); });
  const std::unique_ptr<ClickLog> log = make_database_click_log(click_database, clock);
  LogReader reader(*log, store.runs(), *store.database, retention);
  for (bool behind = true; status && behind;) {
    const Result<LogReader::Progress> progress = reader.step();
    if (!progress) return progress.error();
    behind = progress->behind;
  }
  return status;
}

}  // namespace

Result<std::unique_ptr<Database>> open_click_database(const Settings& settings, const Clock& clock) {
  if (settings.database.empty()) return open_file(settings.data / kClickLogFile);
  const bool only_redirects = !settings.roles.api && !settings.roles.worker;
  const bool only_reads = only_redirects && !log_url(settings).empty();
  const bool from_replica = only_reads && !settings.replicas.empty();
  return open_postgres({.url = from_replica ? settings.replicas.front() : settings.database,
                        .setting = from_replica ? "replicas" : "database",
                        .connections = 2,
                        .needs_primary = !only_reads,
                        .may_be_down = only_redirects},
                       clock);
}

Result<std::unique_ptr<ClickLog>> open_click_log(const Settings& settings, Database& database, const Clock& clock) {
  const std::string url = log_url(settings);
  if (url.empty()) return make_database_click_log(database, clock);
  if (url.starts_with("kafka://")) return open_kafka_click_log(url);
  if (!url.starts_with("redis"))
    return invalid("clicks.log", "clicks.log must be a Redis URL, a kafka:// URL or \"database\".");
  Result<std::unique_ptr<RedisClient>> client =
      open_redis({.url = url,
                  .setting = settings.clicks_log.empty() ? "redis" : "clicks.log",
                  .connections = 2,
                  .timeout = std::chrono::seconds{3},
                  .may_be_down = true},
                 clock);
  if (!client) return client.error();
  // Named after the install, so that two which share a Redis do not take each other's clicks.
  return make_redis_click_log(std::move(*client), [&database, prefix = settings.redis_prefix]() -> Result<std::string> {
    const Result<VisitorKey> key = VisitorKey::load(database);
    if (!key) return key.error();
    return fmt::format("{}{:016x}:clicks", prefix, key->digest("install"));
  });
}

Result<StatisticsStore> open_statistics_store(const Settings& settings, const Clock& clock) {
  const std::string& url = settings.clicks_statistics;
  const bool in_clickhouse = url.starts_with("http://") || url.starts_with("https://");
  const bool own_postgres = url.starts_with("postgres");
  if (!url.empty() && !in_clickhouse && !own_postgres) {
    return invalid("clicks.statistics",
                   "clicks.statistics must be ClickHouse's http:// or https:// URL, or a PostgreSQL URL.");
  }
  Result<std::unique_ptr<Database>> database =
      settings.database.empty() && !own_postgres
          ? open_file(settings.data / kStatisticsFile)
          : open_postgres({.url = own_postgres ? url : settings.database,
                           .setting = own_postgres ? "clicks.statistics" : "database",
                           .connections = kStatisticsConnections},
                          clock);
  if (!database) return database.error();
  if (const auto version = migrate(**database, kStatisticsSchema); !version) return version.error();
  auto ledger = std::make_unique<Ledger>(**database, clock);
  if (const Status status = ledger->use_page_store(in_clickhouse ? "clickhouse" : "sql"); !status)
    return status.error();
  Result<std::unique_ptr<PageStore>> pages =
      in_clickhouse ? open_clickhouse_page_store(url, clock) : make_sql_page_store(**database);
  if (!pages) return pages.error();
  return StatisticsStore{std::move(*database), std::move(ledger), std::move(*pages)};
}

Result<Retention> retention_of(const Settings& settings) {
  if (settings.retention_minutes > settings.retention_hours) {
    return invalid("retention.minutes", "retention.minutes must not be longer than retention.hours.");
  }
  if (settings.retention_hours > settings.retention_days) {
    return invalid("retention.hours", "retention.hours must not be longer than retention.days.");
  }
  return Retention{settings.retention_clicks, settings.retention_minutes, settings.retention_hours,
                   settings.retention_days};
}

Status count_waiting_clicks(const Settings& settings, const StatisticsStore& store, const Clock& clock) {
  const std::filesystem::path file = settings.data / kClickLogFile;
  if (!settings.database.empty() || (std::filesystem::exists(file) && !check_stopped(file))) return {};
  const Result<Retention> retention = retention_of(settings);
  const auto click_database = retention ? open_click_database(settings, clock) : retention.error();
  if (!click_database) return click_database.error();
  if (const auto version = migrate(**click_database, kClickLogSchema); !version) return version.error();
  return roll_up_the_log(**click_database, store, *retention, clock);
}

Result<std::vector<std::filesystem::path>> prepare_to_move_clicks(const Settings& settings, Database& target,
                                                                  const Clock& clock) {
  const Result<StatisticsStore> store = open_statistics_store(settings, clock);
  if (!store) return store.error();
  if (const Status status = count_waiting_clicks(settings, *store, clock); !status) return status.error();
  if (const auto version = migrate(target, kClickLogSchema); !version) return version.error();

  std::vector files{settings.data / kClickLogFile};
  // Statistics in a PostgreSQL of their own stay there.
  if (store->database->dialect() == Dialect::postgres) return files;
  if (const auto version = migrate(target, kStatisticsSchema); !version) return version.error();
  if (const Status status = make_same_shelves(*store->database, target); !status) return status.error();
  files.push_back(settings.data / kStatisticsFile);
  return files;
}

}  // namespace curto
