#include "app/node.hpp"

#include "api/node_endpoints.hpp"
#include "api/probe_endpoint.hpp"
#include "app/node_handler.hpp"
#include "store/install.hpp"
#include "transfer/backup/backup.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kApiQueueLimit = 2048;
constexpr std::int64_t kFirstIdBlock = 4096;

}  // namespace

Result<std::unique_ptr<Node>> Node::start(const Settings& settings, const PublicUrl& url, const Clock& clock) {
  Result<Stores> stores = open_stores(settings, clock);
  if (!stores) return stores.error();
  Result<std::unique_ptr<AnalyticsParts>> analytics = open_analytics(settings, clock);
  if (!analytics) return analytics.error();
  auto node = std::make_unique<Node>(settings, url, clock, std::move(*stores), std::move(*analytics));
  Status started = node->read_path_.start(*node->analytics_, node->accounts_.hasher);
  if (started) started = node->start_roles();
  if (!started) return started.error();
  return node;
}

Node::Node(const Settings& settings, const PublicUrl& url, const Clock& clock, Stores stores,
           std::unique_ptr<AnalyticsParts> analytics)
    : settings_(settings),
      url_(url),
      clock_(clock),
      stores_(std::move(stores)),
      analytics_(std::move(analytics)),
      api_pool_("api", Priority::background, settings.roles.api ? settings.database_connections : 1, kApiQueueLimit) {}

// The API's tasks and the writer call each other, so both stop before anything goes.
Node::~Node() {
  reputation_parts_.reset();
  if (api_) api_->stop_imports();
  api_pool_.stop();
  accounts_.hasher.stop();
  if (write_path_) write_path_->writer.stop();
}

Status Node::start_roles() {
  Result<std::unique_ptr<MonitoringParts>> monitoring = open_monitoring(settings_, read_path_.any_database(), clock_);
  if (!monitoring) return monitoring.error();
  monitoring_ = std::move(*monitoring);
  accounts_.start_upkeep();
  if (settings_.backup_every > Duration::zero()) {
    if (Status here = transfer::check_on_one_machine(settings_, "backup.every"); !here) return here;
  }
  const Roles& roles = settings_.roles;
  if (Status started = roles.api || roles.worker ? start_writes() : Status{}; !started) return started;
  if (roles.worker) start_worker();
  if (Status started = roles.redirect ? start_screen() : Status{}; !started) return started;
  domain_parts_.emplace(settings_, url_, stores_, read_path_.domains(), reputation(), clock_);
  return start_dispatcher();
}

// Endpoints are tried in order, so those that make links come first.
Status Node::start_dispatcher() {
  api::Endpoints endpoints;
  if (Status started = settings_.roles.api ? start_api(endpoints) : Status{}; !started) return started;
  domain_parts_.value().add_endpoints(endpoints);
  fetch_parts_.emplace(settings_, stores_, *analytics_, LinkFormatter(url_, read_path_.domains()), clock_, endpoints);
  api::add_probe_endpoint(endpoints, *stores_.for_queries);
  const CdnParts::Needs cdn_needs{settings_, url_, stores_, read_path_.domains(), *analytics_, clock_};
  if (Status started = cdn_parts_.start(cdn_needs, endpoints); !started) return started;
  monitoring_->add_endpoints(endpoints);
  api::add_node_endpoints(endpoints, [this] { return !stopping_ && read_path_.is_ready(); });
  dispatcher_.emplace(std::move(endpoints), accounts_.keys, accounts_.logins, api_pool_, monitoring_->recorder(),
                      [this] { return read_path_.is_congested(); });
  return {};
}

Status Node::start_writes() {
  checking_lineage_.emplace("Lineage", 1s,
                            [this] { return nothing_more(install::check_lineage(*stores_.for_writes, clock_.now())); });
  const Result<CreateLimiter::Sources> limit_sources = limits_.open();
  if (!limit_sources) return limit_sources.error();
  write_path_.emplace(
      WritePath::Needs{settings_, url_, stores_, clock_, read_path_.domains(), accounts_.policies, accounts_.hasher,
                       kFirstIdBlock, std::bind_front(&FeedFollower::publish, &read_path_.follower()), *limit_sources});
  return write_path_->reputation.feeds.follow();
}

void Node::start_worker() {
  housekeeper_.emplace(*stores_.for_writes, clock_,
                       std::bind_front(&Statistics::erase_workspace, &analytics_->statistics()));
  reputation_parts_.emplace(settings_, stores_, *write_path_, analytics_->statistics(), clock_);
  if (settings_.backup_every > Duration::zero()) backups_.emplace(settings_, clock_);
}

Status Node::start_screen() {
  return screen_parts_.start(read_path_.screen(), reputation(), settings_, *stores_.for_queries, clock_);
}

Status Node::start_api(api::Endpoints& endpoints) {
  api_.emplace(ApiParts::Needs{settings_, url_, stores_, clock_, read_path_.domains(), domain_parts_.value().service(),
                               accounts_, *write_path_, analytics_->statistics(), api_pool_});
  const Status added = api_->add_endpoints(endpoints);
  return added ? limits_.add_endpoints(endpoints, *write_path_, accounts_.keys, *stores_.for_queries) : added;
}

std::unique_ptr<http::Handler> Node::make_handler() {
  return std::make_unique<NodeHandler>(
      url_, read_path_.domains(), dispatcher_.value(), settings_.roles.api ? &dashboard_ : nullptr,
      read_path_.add_redirector(*analytics_, monitoring_->add_visit_meter()), *monitoring_);
}

}  // namespace curto
