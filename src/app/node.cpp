#include "app/node.hpp"

#include "api/create_endpoints.hpp"
#include "api/link_endpoints.hpp"
#include "api/node_endpoints.hpp"
#include "api/statistics_endpoints.hpp"
#include "redirect/redirector.hpp"
#include "store/install.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kApiQueueLimit = 2048;
constexpr std::int64_t kFirstIdBlock = 4096;

// Sends each request to the API or to the redirector.
class NodeHandler final : public http::Handler {
 public:
  NodeHandler(const PublicUrl& url, api::Dispatcher& dispatcher, std::unique_ptr<Redirector> redirector)
      : url_(url), dispatcher_(dispatcher), redirector_(std::move(redirector)) {}

  void handle(const http::Request& request, http::Exchange& exchange) override {
    const std::string_view path = url_.strip_base(request.path);
    if (redirector_ && !api::Dispatcher::owns(path)) return redirector_->handle(path, request, exchange);
    dispatcher_.handle(path, request, exchange);
  }

  void anticipate(std::string_view path) override {
    if (redirector_) redirector_->anticipate(url_.strip_base(path));
  }

  void tick(Time now) override {
    if (redirector_) redirector_->tick(now);
  }

 private:
  const PublicUrl& url_;
  api::Dispatcher& dispatcher_;
  std::unique_ptr<Redirector> redirector_;
};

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

}  // namespace

Result<std::unique_ptr<Node>> Node::start(const Settings& settings, const PublicUrl& url, const Clock& clock) {
  Result<Stores> stores = open_stores(settings, clock);
  if (!stores) return stores.error();
  Result<std::unique_ptr<AnalyticsParts>> analytics = open_analytics(settings, clock);
  if (!analytics) return analytics.error();
  auto node = std::make_unique<Node>(settings, url, clock, std::move(*stores), std::move(*analytics));
  // Nothing can be cached until the node has its place in the feed.
  if (const Result<bool> placed = node->follower_.follow(); !placed) return placed.error();
  node->start_roles();
  return node;
}

Node::Node(const Settings& settings, const PublicUrl& url, const Clock& clock, Stores stores,
           std::unique_ptr<AnalyticsParts> analytics)
    : settings_(settings),
      url_(url),
      clock_(clock),
      stores_(std::move(stores)),
      analytics_(std::move(analytics)),
      // A node that does not redirect has no use for the links that it writes.
      cache_(settings.roles.redirect ? settings.cache_size : 0, clock),
      sources_(route_sources(cache_, stores_)),
      api_pool_("api", Priority::background, settings.roles.api ? settings.database_connections : 1, kApiQueueLimit) {}

// The API's tasks and the writer call each other, so both stop before anything goes.
Node::~Node() {
  api_pool_.stop();
  if (write_path_) write_path_->writer.stop();
}

void Node::start_roles() {
  following_.emplace("Change feed", 100ms, [this] { return follower_.follow(); }, Priority::redirect);
  if (stores_.shared_cache) {
    updating_shared_cache_.emplace("Shared cache", 1s, [this] { return follower_.update_shared_cache(); });
  }
  if (settings_.roles.api || settings_.roles.worker) {
    checking_lineage_.emplace("Lineage", 1s, [this]() -> Result<bool> {
      const Status checked = install::check_lineage(*stores_.for_writes, clock_.now());
      return checked ? Result<bool>(false) : checked.error();
    });
  }
  if (settings_.roles.redirect) resolver_.emplace(loader_, resolver_threads(settings_), clock_);
  if (settings_.roles.worker) housekeeper_.emplace(*stores_.for_writes, clock_);

  api::Endpoints endpoints = settings_.roles.api ? start_api() : api::Endpoints{};
  api::add_node_endpoints(endpoints, [this] { return follower_.is_connected() || !cache_.is_empty(); });
  dispatcher_.emplace(std::move(endpoints), keys_, api_pool_,
                      [this] { return resolver_ && resolver_->is_congested(); });
}

api::Endpoints Node::start_api() {
  WritePath& writes = write_path_.emplace(settings_, url_, stores_, clock_, kFirstIdBlock,
                                          std::bind_front(&FeedFollower::publish, &follower_));
  LinkFinder& finder = finder_.emplace(*stores_.for_queries, analytics_->statistics(), clock_);
  const api::Services& services = services_.emplace(api::Services{
      url_, clock_, writes.rules, writes.creator, writes.editor, finder, analytics_->statistics(), api_pool_});
  api::Endpoints endpoints;
  api::add_create_endpoints(endpoints, services);
  api::add_link_endpoints(endpoints, services);
  api::add_statistics_endpoints(endpoints, services);
  return endpoints;
}

std::unique_ptr<http::Handler> Node::make_handler() {
  auto redirector = resolver_ ? std::make_unique<Redirector>(cache_, *resolver_, analytics_->make_buffer()) : nullptr;
  return std::make_unique<NodeHandler>(url_, dispatcher_.value(), std::move(redirector));
}

}  // namespace curto
