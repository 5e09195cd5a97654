#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "api/dashboard.hpp"
#include "api/dispatcher.hpp"
#include "app/account_parts.hpp"
#include "app/analytics_parts.hpp"
#include "app/api_parts.hpp"
#include "app/cdn_parts.hpp"
#include "app/domain_parts.hpp"
#include "app/fetch_parts.hpp"
#include "app/limit_parts.hpp"
#include "app/monitoring_parts.hpp"
#include "app/read_path.hpp"
#include "app/reputation_parts.hpp"
#include "app/screen_parts.hpp"
#include "app/write_path.hpp"
#include "links/housekeeper.hpp"
#include "transfer/backup/backup_schedule.hpp"

namespace curto {

// Everything that `curto serve` runs behind its sockets, as far as the node's roles need it.
// Members are started from the top and stopped from the bottom.
class Node {
 public:
  static Result<std::unique_ptr<Node>> start(const Settings& settings, const PublicUrl& url, const Clock& clock);

  Node(const Settings& settings, const PublicUrl& url, const Clock& clock, Stores stores,
       std::unique_ptr<AnalyticsParts> analytics);
  ~Node();

  // One for each event loop. All must be gone before the node.
  std::unique_ptr<http::Handler> make_handler();

  // From now on /health/ready answers 503, and everything else as before.
  void turn_unready() { stopping_ = true; }

  Entrance& entrance() { return accounts_.entrance; }
  [[nodiscard]] std::int64_t schema_version() const { return stores_.schema_version; }

 private:
  // Null on a node that only redirects.
  Reputation* reputation() { return write_path_ ? &write_path_->reputation : nullptr; }
  Status start_roles();
  Status start_writes();
  void start_worker();
  Status start_screen();
  Status start_api(api::Endpoints& endpoints);
  Status start_dispatcher();

  const Settings& settings_;
  const PublicUrl& url_;
  const Clock& clock_;
  std::atomic<bool> stopping_{false};
  Stores stores_;
  std::unique_ptr<AnalyticsParts> analytics_;
  std::unique_ptr<MonitoringParts> monitoring_;

  ReadPath read_path_{settings_, url_, stores_, clock_};

  AccountParts accounts_{settings_, *stores_.for_queries, clock_};
  WorkerPool api_pool_;
  LimitParts limits_{settings_, clock_};
  std::optional<WritePath> write_path_;
  ScreenParts screen_parts_;
  std::optional<DomainParts> domain_parts_;
  std::optional<ApiParts> api_;
  std::optional<FetchParts> fetch_parts_;
  CdnParts cdn_parts_;
  std::optional<api::Dispatcher> dispatcher_;
  api::Dashboard dashboard_{url_, settings_.public_shortening};

  std::optional<Periodic> checking_lineage_;
  std::optional<Housekeeper> housekeeper_;
  std::optional<transfer::BackupSchedule> backups_;
  std::optional<ReputationParts> reputation_parts_;
};

}  // namespace curto
