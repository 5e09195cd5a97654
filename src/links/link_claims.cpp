#include "links/link_claims.hpp"

#include <fmt/core.h>

#include "model/route.hpp"
#include "store/link_count_store.hpp"

namespace curto {

Status check_alias_is_free(std::string_view routes, std::string_view code, WorkspaceId workspace) {
  const auto conflict = [&](std::string_view why) {
    return Error{
        .kind = ErrorKind::conflict, .message = fmt::format("The alias \"{}\" {}", code, why), .field = "custom_alias"};
  };
  std::size_t spellings = 0;
  bool rivals = false;
  while (const std::optional<Route> route = take_route(routes)) {
    if (route->code == code)
      return conflict("is taken. A code is never given out again, even after its link is deleted.");
    rivals |= route->workspace != workspace;
    ++spellings;
  }
  if (rivals) return conflict("is taken: it differs from another code only by case or closing punctuation.");
  if (spellings >= kMaxSpellings) {
    return conflict(
        fmt::format("is past the limit of {} codes that differ only by case or closing punctuation.", kMaxSpellings));
  }
  return {};
}

Status check_link_quota(Transaction& transaction, WorkspaceId workspace, const WorkspacePolicy& policy) {
  if (!policy.quotas.links) return {};
  transaction.connection.lock(fmt::format("quota {}", workspace));
  return check_quota(policy.quotas.links,
                     link_count_store::links_in(transaction.connection, workspace, transaction.events), "links");
}

}  // namespace curto
