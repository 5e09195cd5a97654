#include "links/link_claims.hpp"

#include <fmt/core.h>

#include "model/route.hpp"
#include "store/link_count_store.hpp"
#include "store/route_store.hpp"

namespace curto {

Result<std::string> check_alias_is_free(Connection& connection, const LinkName& alias, WorkspaceId workspace) {
  const std::string& code = alias.code;
  const auto refuse = [&](std::string_view why) {
    return conflict(fmt::format("The alias \"{}\" {}", code, why), "custom_alias");
  };

  std::size_t spellings = 0;
  bool rivals = false;
  std::string routes = route_store::read(connection, lookup_key(alias));
  for (std::string_view rest = routes; const std::optional<Route> route = take_route(rest);) {
    if (route->code == code)
      return refuse("is taken. A code is never given out again, even after its link is deleted.");
    rivals |= route->workspace != workspace;
    ++spellings;
  }
  if (rivals) return refuse("is taken: it differs from another code only by case or closing punctuation.");
  if (spellings >= kMaxSpellings) {
    return refuse(
        fmt::format("is past the limit of {} codes that differ only by case or closing punctuation.", kMaxSpellings));
  }
  if (const std::size_t slash = code.find('/'); slash != std::string::npos) {
    const std::string first = code.substr(0, slash);
    const std::string above = route_store::read(connection, lookup_key({alias.domain, first}));
    if (const auto route = match_route(above, first); route && route->forwards_path && route->workspace != workspace) {
      return refuse("is taken: it is under another link, which forwards all paths below its code.");
    }
  }
  return routes;
}

void lock_link_quota(Connection& connection, WorkspaceId workspace) {
  connection.lock(fmt::format("quota {}", workspace));
}

Status check_link_quota(Transaction& transaction, WorkspaceId workspace, const WorkspacePolicy& policy) {
  if (!policy.quotas.links) return {};
  lock_link_quota(transaction.connection, workspace);
  return check_quota(policy.quotas.links,
                     link_count_store::links_in(transaction.connection, workspace, transaction.events), "links");
}

}  // namespace curto
