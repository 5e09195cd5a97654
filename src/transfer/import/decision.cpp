#include "transfer/import/decision.hpp"

#include <fmt/core.h>

#include "links/link_claims.hpp"
#include "model/route.hpp"
#include "store/link_store.hpp"
#include "transfer/import/cells.hpp"

namespace curto::transfer {
namespace {

// A tombstone may have lost its destination, in this import or in an earlier one.
bool is_same_link(const Link& link, const Link& holder, Time now) {
  const std::string& ours = link.settings.destination;
  const std::string& theirs = holder.settings.destination;
  return ours == theirs || ((ours == kNowhere || theirs == kNowhere) && link.status_at(now) != LinkStatus::active);
}

}  // namespace

Decision decide_on_own_code(const LinkName& name, bool is_same_link) {
  if (is_same_link) return {Outcome::existing};
  return {Outcome::skipped, fmt::format("The code {} is already used for another destination.", in_quotes(name.code))};
}

Decision decide_on_code(Connection& connection, const Link& link, const LinkCode& code, std::string_view routes,
                        bool by_operator, Time now) {
  const LinkName& name = code.name;
  while (const std::optional<Route> route = take_route(routes)) {
    if (route->code == name.code && route->workspace == link.workspace &&
        route->destination == link.settings.destination)
      return {Outcome::existing};
  }
  if (const std::optional<Link> holder = link_store::find(connection, name)) {
    if (holder->workspace != link.workspace)
      return {Outcome::skipped, fmt::format("The code {} is taken.", in_quotes(name.code))};
    Decision decision = decide_on_own_code(name, is_same_link(link, *holder, now));
    if (const LinkStatus status = holder->status_at(now); status != LinkStatus::active)
      decision.add_note(fmt::format("The link that has it is left as it is: {}.", to_string(status)));
    return decision;
  }
  // Generated codes match only in their own case, so two workspaces can have been given the same but for that.
  if (!code.is_alias && by_operator) return {};
  const Result<std::string> free = check_alias_is_free(connection, name, link.workspace);
  return free ? Decision{} : Decision{Outcome::skipped, free.error().message};
}

}  // namespace curto::transfer
