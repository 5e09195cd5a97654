#include "app/cdn_parts.hpp"

#include "api/cdn_endpoints.hpp"
#include "app/analytics_stores.hpp"
#include "backends/cdn/purge_sender.hpp"
#include "base/metrics.hpp"
#include "base/periodic.hpp"

namespace curto {

// Each target has a thread, so that one which hangs holds up no other.
struct CdnParts::Purging {
  Purging(const Needs& needs, const cdn::PurgeTarget& target)
      : sender(*needs.stores.for_writes, client, target, needs.clock) {}

  FetchClient client{FetchPolicy::any_address()};
  cdn::PurgeSender sender;
  // A takedown must not wait for a busy node's spare time.
  Periodic sending{"CDN purges", Duration(100), [this] { return nothing_more(sender.step()); }, Priority::redirect};
};

// A click log takes appends from one thread, and the node's own is in use.
struct CdnParts::Counting {
  std::unique_ptr<Database> database;
  std::unique_ptr<ClickLog> log;
  std::optional<VisitorProfiler> profiler;
  std::optional<EdgeClicks> clicks;
};

CdnParts::CdnParts() = default;
CdnParts::~CdnParts() = default;

Status CdnParts::start(const Needs& needs, api::Endpoints& endpoints) {
  const Settings& settings = needs.settings;
  Status started = settings.roles.worker ? start_purging(needs) : Status{};
  if (!started || !settings.roles.api) return started;
  if (!settings.cdn_log_token.empty()) started = start_counting(needs);
  if (started) api::add_cdn_endpoints(endpoints, settings, counting_ ? &counting_->clicks.value() : nullptr);
  return started;
}

Status CdnParts::start_purging(const Needs& needs) {
  const Result<std::vector<cdn::PurgeTarget>> targets = cdn::purge_targets(needs.settings);
  if (!targets) return targets.error();
  for (const cdn::PurgeTarget& target : *targets) purging_.push_back(std::make_unique<Purging>(needs, target));
  if (purging_.empty()) return {};

  const auto watch_worst = [this](metrics::Gauge gauge, auto read) {
    gauges_.push_back(metrics::watch(gauge, "", [this, read] {
      double worst = 0;
      for (const auto& one : purging_) worst = std::max(worst, read(one->sender));
      return worst;
    }));
  };
  watch_worst(metrics::Gauge::purge_outbox, [](const auto& sender) { return static_cast<double>(sender.waiting()); });
  watch_worst(metrics::Gauge::purge_outbox_age,
              [](const auto& sender) { return std::chrono::duration<double>(sender.longest_wait()).count(); });
  return {};
}

Status CdnParts::start_counting(const Needs& needs) {
  const Settings& settings = needs.settings;
  counting_ = std::make_unique<Counting>();
  Result<std::unique_ptr<Database>> database = open_click_database(settings, needs.clock);
  if (!database) return database.error();
  counting_->database = std::move(*database);
  Result<std::unique_ptr<ClickLog>> log = open_click_log(settings, *counting_->database, needs.clock);
  if (!log) return log.error();
  counting_->log = std::move(*log);
  const Result<VisitorKey> key = VisitorKey::load(*counting_->database);
  if (!key) return key.error();

  VisitorProfiler& profiler = settings.roles.redirect
                                  ? needs.analytics.profiler()
                                  : counting_->profiler.emplace(VisitorProfiler::Options{settings.clicks_countries});
  counting_->clicks.emplace(EdgeClicks::Parts{needs.url, needs.domains, settings.trusted_proxies,
                                              *needs.stores.for_queries, needs.stores.distributed, profiler, *key,
                                              *counting_->log, *counting_->database, needs.clock});
  return {};
}

}  // namespace curto
