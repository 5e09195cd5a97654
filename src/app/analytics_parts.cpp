#include "app/analytics_parts.hpp"

#include "analytics/capture/click_collector.hpp"
#include "analytics/log/database_click_log.hpp"
#include "analytics/rollup/rollup_worker.hpp"
#include "app/analytics_stores.hpp"
#include "base/metrics.hpp"

namespace curto {
namespace {

class WiredParts final : public AnalyticsParts {
 public:
  Status open(const Settings& settings, const Clock& clock) {
    const Result<Retention> retention = retention_of(settings);
    if (!retention) return retention.error();
    Status status = open_log(settings, clock);
    if (!status || !(settings.roles.api || settings.roles.worker)) return status;

    Result<StatisticsStore> store = open_statistics_store(settings, clock);
    if (!store) return store.error();
    store_ = std::move(*store);
    statistics_.emplace(store_.runs(), *store_.database);
    if (!settings.roles.worker) return {};
    worker_.emplace(*log_, store_.runs(), *store_.database, *retention);
    lag_ = metrics::watch(metrics::Gauge::click_lag, "", [this, &clock, start = clock.now()] {
      return std::chrono::duration<double>(clock.now() - std::max(start, counted_until())).count();
    });
    return {};
  }

  std::unique_ptr<ClickBuffer> make_buffer() override { return collector_.value().make_buffer(); }
  Statistics& statistics() override { return statistics_.value(); }
  VisitorProfiler& profiler() override { return profiler_.value(); }
  [[nodiscard]] Time counted_until() const override { return worker_.value().counted_until(); }

 private:
  Status open_log(const Settings& settings, const Clock& clock) {
    Result<std::unique_ptr<Database>> database = open_click_database(settings, clock);
    if (!database) return database.error();
    click_database_ = std::move(*database);
    // Every node makes the key if it can, because one that only redirects may not be able to.
    const Result<VisitorKey> key = load_key();
    if (!key && (settings.roles.api || settings.roles.worker)) return key.error();
    Result<std::unique_ptr<ClickLog>> log = open_click_log(settings, *click_database_, clock);
    if (!log) return log.error();
    log_ = std::move(*log);

    if (!settings.roles.redirect) return {};
    profiler_.emplace(VisitorProfiler::Options{settings.clicks_countries, settings.clicks_country_header});
    collector_.emplace(*log_, *profiler_, key ? *key : VisitorKey::random());
    // Until then its clicks count, and only its visitors may be counted twice.
    if (!key) key_loader_.emplace("click-key", std::chrono::seconds{1}, [this] { return load_key_late(); });
    return {};
  }

  Result<VisitorKey> load_key() {
    if (const auto version = migrate(*click_database_, kClickLogSchema); !version) return version.error();
    return VisitorKey::load(*click_database_);
  }

  Result<bool> load_key_late() {
    if (has_late_key_) return false;
    const Result<VisitorKey> key = load_key();
    if (!key) return key.error();
    collector_.value().use_key(*key);
    has_late_key_ = true;
    return false;
  }

  std::unique_ptr<Database> click_database_;
  std::unique_ptr<ClickLog> log_;
  StatisticsStore store_;
  std::optional<Statistics> statistics_;
  std::optional<RollupWorker> worker_;
  metrics::Watch lag_;
  std::optional<VisitorProfiler> profiler_;
  std::optional<ClickCollector> collector_;
  bool has_late_key_ = false;
  std::optional<Periodic> key_loader_;
};

}  // namespace

Result<std::unique_ptr<AnalyticsParts>> open_analytics(const Settings& settings, const Clock& clock) {
  auto parts = std::make_unique<WiredParts>();
  if (const Status status = parts->open(settings, clock); !status) return status.error();
  return std::unique_ptr<AnalyticsParts>(std::move(parts));
}

}  // namespace curto
