#include "app/api_parts.hpp"

#include "api/bulk_endpoints.hpp"
#include "api/create_endpoints.hpp"
#include "api/export_endpoints.hpp"
#include "api/import_endpoints.hpp"
#include "api/link_endpoints.hpp"
#include "api/peers/shlink.hpp"
#include "api/peers/yourls.hpp"
#include "api/qr_endpoints.hpp"
#include "api/reputation_endpoints.hpp"
#include "api/statistics_endpoints.hpp"
#include "api/tag_endpoints.hpp"
#include "app/import_parts.hpp"

namespace curto {

ApiParts::ApiParts(const Needs& needs)
    : needs_(needs),
      primary_(*needs.stores.for_queries),
      finder_(primary_, needs.statistics, needs.clock),
      services_{needs.url,
                needs.clock,
                needs.domains,
                needs.writes.formatter,
                needs.writes.checker,
                needs.writes.creator,
                needs.writes.editor,
                finder_,
                needs.writes.tags,
                needs.statistics,
                needs.pool},
      peers_{services_, needs.accounts.keys, needs.domain_service, primary_} {}

Status ApiParts::add_endpoints(api::Endpoints& endpoints) {
  WritePath& writes = needs_.writes;
  api::add_create_endpoints(endpoints, services_);
  api::add_link_endpoints(endpoints, services_);
  api::add_bulk_endpoints(endpoints, services_);
  api::add_tag_endpoints(endpoints, services_);
  moderation_.emplace(primary_, writes, services_, endpoints);
  api::add_import_endpoints(endpoints,
                            import_parts(needs_.url, needs_.stores, needs_.domains, needs_.accounts.policies, writes,
                                         needs_.clock, [this] { return Result<Statistics*>(&needs_.statistics); }),
                            spool_folder(needs_.settings), import_pool_, imports_wanted_.get_token());
  api::add_qr_endpoints(endpoints, services_);
  api::add_reputation_endpoints(endpoints, writes.reputation);
  api::add_statistics_endpoints(endpoints, services_);
  api::add_export_endpoints(endpoints, services_, primary_);
  api::peers::add_yourls_endpoints(endpoints, peers_);
  api::peers::add_shlink_endpoints(endpoints, peers_);
  return needs_.accounts.add_endpoints(
      endpoints, needs_.url, [this, &writes](WorkspaceId workspace, std::span<const LinkId> links) {
        return primary_.fetch(
            [&](Connection& connection) { return links_as_created(connection, writes.formatter, workspace, links); });
      });
}

void ApiParts::stop_imports() {
  imports_wanted_.request_stop();
  import_pool_.stop();
}

}  // namespace curto
