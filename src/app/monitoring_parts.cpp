#include "app/monitoring_parts.hpp"

#include <unistd.h>

#include <deque>
#include <fstream>

#include "api/call_meter.hpp"
#include "api/health_report.hpp"
#include "api/node_endpoints.hpp"
#include "base/text.hpp"
#include "http/problem.hpp"
#include "http/router.hpp"
#include "net/server.hpp"
#include "net/trace_exporter.hpp"
#include "store/account_store.hpp"

namespace curto {
namespace {

using metrics::Gauge;

constexpr unsigned kMostScrapers = 64;

// It asks for no key, so it goes on answering while the database is down.
class MetricsHandler final : public http::Handler {
 public:
  void handle(const http::Request& request, http::Exchange& exchange) override {
    const bool is_scrape = request.path == "/metrics" && http::serves(http::Method::get, request.method);
    exchange.send(is_scrape ? api::metrics_response() : http::problem(404, "This address serves only GET /metrics."));
  }
  void tick(Time /*now*/) override {}
};

double resident_bytes() {
  double size = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> size >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::string node_name(const Settings& settings) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}:{}", host.data(), settings.listen.port);
}

class WiredMonitoring final : public MonitoringParts {
 public:
  WiredMonitoring(const Settings& settings, Time now) : facts_{node_name(settings), now}, recent_(now) {
    metrics::set(Gauge::build, CURTO_VERSION, 1);
    metrics::set(Gauge::start_time, static_cast<double>(to_millis(now)) / 1000);
    api::CallMeter::declare_errors();
  }

  Status open(const Settings& settings, Database& database, const Clock& clock) {
    if (!settings.traces_url.empty()) {
      Result<std::string> url = TraceExporter::endpoint_of(settings.traces_url);
      if (!url) return url.error();
      exporter_.emplace(TraceExporter::Options{std::move(*url), settings.traces_headers, facts_.name});
    }
    recorder_.emplace(settings, exporter_ ? &exporter_->queue() : nullptr);
    for (const std::string& name : settings.metrics_workspaces) {
      if (Status found = name_workspace(database, name); !found) return found;
    }
    return settings.metrics_listen ? listen(*settings.metrics_listen, clock) : Status{};
  }

  http::Recorder& recorder() override { return recorder_.value(); }
  VisitMeter& add_visit_meter() override { return meters_.emplace_back(recorder(), workspaces_); }
  void tick(Time now) override { recent_.tick(now); }

  void add_endpoints(api::Endpoints& endpoints) override {
    endpoints.push_back(
        {.method = http::Method::get,
         .path = "/v1/health",
         .handler = api::Handler([this](const api::Call& /*call*/) { return api::health_report(facts_, recent_); }),
         .access = api::Access::install});
  }

 private:
  Status name_workspace(Database& database, const std::string& name) {
    const auto found = database.fetch([&](Connection& connection) {
      const std::optional<Workspace> by_handle = account_store::find_by_handle(connection, name);
      return by_handle ? by_handle : account_store::find_workspace(connection, parse_integer(name).value_or(0));
    });
    if (!found) return found.error();
    if (const std::optional<Workspace>& workspace = *found; !workspace) {
      // Erasing a workspace must not keep a node from starting.
      log::warning("The setting metrics.workspaces names {}, which is no workspace's handle or ID.", name);
    } else if (std::ranges::count(workspaces_, workspace->id, &VisitMeter::NamedWorkspace::id) == 0) {
      workspaces_.push_back({workspace->id, name});
    }
    return {};
  }

  Status listen(const Endpoint& endpoint, const Clock& clock) {
    Result<net::Listener> listener = net::Listener::open(endpoint);
    if (!listener)
      return unavailable("The address of the setting metrics.listen cannot be used.", listener.error().describe());
    log::info("Serving metrics at http://{}/metrics", listener->endpoint().to_string());
    Settings small;
    small.threads = 1;
    small.connection_limit = kMostScrapers;
    server_.emplace(std::move(*listener), small, clock, [] { return std::make_unique<MetricsHandler>(); });
    return {};
  }

  api::NodeFacts facts_;
  metrics::RecentTotals recent_;
  metrics::Watch memory_ = metrics::watch(Gauge::memory_bytes, "", resident_bytes);
  std::optional<TraceExporter> exporter_;
  std::optional<http::Recorder> recorder_;
  std::vector<VisitMeter::NamedWorkspace> workspaces_;
  std::deque<VisitMeter> meters_;
  std::optional<net::Server> server_;
};

}  // namespace

Result<std::unique_ptr<MonitoringParts>> open_monitoring(const Settings& settings, Database& database,
                                                         const Clock& clock) {
  auto parts = std::make_unique<WiredMonitoring>(settings, clock.now());
  if (const Status opened = parts->open(settings, database, clock); !opened) return opened.error();
  return std::unique_ptr<MonitoringParts>(std::move(parts));
}

}  // namespace curto
