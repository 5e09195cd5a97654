#include "links/moderation/moderate.hpp"

#include "links/link_change.hpp"
#include "links/no_such_link.hpp"

namespace curto {
namespace {

bool is_erased(Connection& connection, WorkspaceId workspace) {
  return connection.query_integer("SELECT erased_at FROM workspaces WHERE id = $1", {workspace}).has_value();
}

}  // namespace

Result<Link> moderate(Transaction& transaction, Principal by, const LinkName& name, const std::string& reason,
                      FunctionRef<Result<Outcome>(Link&)> alter) {
  std::optional<Link> before = find_for_change(transaction.connection, name, std::nullopt);
  if (!before || is_erased(transaction.connection, before->workspace)) return no_such_link();
  Link after = *before;
  const Result<Outcome> outcome = alter(after);
  if (!outcome) return outcome.error();
  if (*outcome == Outcome::unchanged) return after;
  if (*outcome == Outcome::logged) after.updated_at = transaction.now;
  if (const Status stored = store_change(transaction, *before, after); !stored) return stored.error();
  by.workspace = after.workspace;
  if (*outcome == Outcome::logged) transaction.events.push_back({std::move(by), std::move(before), after, reason});
  return after;
}

void mark_taken_down(Link& link, Takedown takedown) {
  takedown.was_disabled = link.takedown ? link.takedown->was_disabled : link.status == LinkStatus::disabled;
  link.takedown = std::move(takedown);
  link.status = LinkStatus::taken_down;
}

void mark_restored(Link& link, Time now) {
  link.status = link.takedown && link.takedown->was_disabled ? LinkStatus::disabled : LinkStatus::active;
  link.takedown.reset();
  if (!link.deleted_at) link.status = link.status_at(now);
}

}  // namespace curto
