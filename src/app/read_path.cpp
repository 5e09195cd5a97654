#include "app/read_path.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

RouteSources route_sources(LocalCache& cache, const Stores& stores) {
  RouteSources sources{cache, stores.shared_cache.get(), {}, *stores.for_redirects, stores.distributed};
  for (const auto& replica : stores.replicas) sources.replicas.push_back(replica.get());
  return sources;
}

// SQLite's reads need a core each; PostgreSQL's mostly wait. One connection is left for the change feed.
unsigned resolver_threads(const Settings& settings) {
  return settings.database.empty() ? settings.threads
                                   : std::min(2 * settings.threads, settings.database_connections - 1);
}

// On SQLite, misses keep 16 MB of the file's pages and their headers. That is a cache of links too, so it comes out of
// cache.size, as far as that is large enough not to miss it.
std::size_t local_cache_bytes(const Settings& settings) {
  // A node that does not redirect has no use for the links that it writes.
  if (!settings.roles.redirect) return 0;
  constexpr std::size_t kPageBytes = 18 * std::size_t{1024} * 1024;
  const std::size_t size = settings.cache_size;
  return settings.database.empty() ? size - std::min(kPageBytes, size / 8) : size;
}

}  // namespace

ReadPath::ReadPath(const Settings& settings, const PublicUrl& url, const Stores& stores, const Clock& clock)
    : settings_(settings),
      stores_(stores),
      clock_(clock),
      cache_(local_cache_bytes(settings), clock),
      sources_(route_sources(cache_, stores)),
      domains_(any_database_, url) {}

Status ReadPath::start(AnalyticsParts& analytics, PasswordHasher& hasher) {
  if (const Result<bool> placed = follower_.follow(); !placed) return placed.error();
  if (Status read = domains_.start(); !read) return read;
  following_.emplace("Change feed", 100ms, [this] { return follower_.follow(); }, Priority::redirect);
  refreshing_domains_.emplace(
      "Domains", 250ms, [this] { return nothing_more(domains_.refresh()); }, Priority::redirect);
  if (stores_.shared_cache) {
    updating_shared_cache_.emplace(
        "Shared cache", 1s, [this] { return follower_.update_shared_cache(); }, Priority::background);
  }
  if (settings_.roles.redirect) {
    gatekeeper_.emplace(analytics.profiler(), hasher, *stores_.for_writes, settings_.threads + 1, clock_);
    resolver_.emplace(loader_, resolver_threads(settings_), clock_);
  }
  gauges_ = {
      metrics::watch(metrics::Gauge::cache_bytes, "", [this] { return static_cast<double>(cache_.bytes()); }),
      metrics::watch(metrics::Gauge::feed_silence, "",
                     [this] { return std::chrono::duration<double>(follower_.silence()).count(); }),
  };
  return {};
}

Redirector* ReadPath::add_redirector(AnalyticsParts& analytics, VisitMeter& meter) {
  return resolver_ ? &redirectors_.emplace_back(cache_, *resolver_, *gatekeeper_, limiter_, screen_, meter,
                                                analytics.make_buffer(), EdgeHeaders(settings_, follower_))
                   : nullptr;
}

}  // namespace curto
