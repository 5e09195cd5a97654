#include "links/link_plan.hpp"

#include <fmt/core.h>

#include "links/link_claims.hpp"
#include "model/route.hpp"
#include "store/idempotency_store.hpp"
#include "store/link_store.hpp"
#include "store/route_store.hpp"

namespace curto {
namespace {

// After this many taken codes in a row, the space of that length is nearly full, and the next code is longer.
constexpr unsigned kTriesForALength = 8;

std::optional<Link> find_reusable(Transaction& transaction, const Link& wanted) {
  const std::string settings = fingerprint(wanted.settings, "");
  transaction.connection.lock(fmt::format("reuse {} {}", wanted.workspace, settings));
  std::optional<Link> link = wanted.is_alias ? link_store::find(transaction.connection, wanted.name)
                                             : link_store::find_reusable(transaction.connection, wanted.workspace,
                                                                         wanted.name.domain, wanted.settings);
  const bool fits = link && link->workspace == wanted.workspace &&
                    link->status_at(transaction.now) == LinkStatus::active &&
                    fingerprint(link->settings, "") == settings;
  return fits ? link : std::nullopt;
}

// A generated code must not be taken, and must not catch visitors who mistype somebody's alias.
bool suits_generated_code(std::string_view routes, std::string_view code) {
  for (std::size_t spellings = 1; const std::optional<Route> route = take_route(routes); ++spellings) {
    if (route->code == code || route->is_alias || spellings >= kMaxSpellings) return false;
  }
  return true;
}

// Each of these two gives the link's lookup key, and the routes that it has so far.
Result<Lookup> claim_alias(Connection& connection, const Link& link) {
  std::string key = lookup_key(link.name);
  connection.lock(key);
  Result<std::string> routes = check_alias_is_free(connection, link.name, link.workspace);
  if (!routes) return routes.error();
  return Lookup{std::move(key), std::move(*routes)};
}

// It needs no lock: no other node has the ID, and the unique index settles a race with an alias.
Result<Lookup> claim_generated_code(Connection& connection, Link& link, CodeAllocator& codes) {
  for (unsigned tries = 1;; ++tries) {
    Lookup lookup{lookup_key(link.name)};
    lookup.routes = route_store::read(connection, lookup.key);
    if (suits_generated_code(lookup.routes, link.name.code)) return lookup;

    Result<CodeAllocator::Allocation> allocation = codes.next_at_once(tries / kTriesForALength);
    if (!allocation) return allocation.error();
    link.id = allocation->id;
    link.name.code = std::move(allocation->code);
  }
}

Result<CreatedLink> insert_link(Transaction& transaction, Link link, const Principal& by, const WorkspacePolicy& policy,
                                CodeAllocator& codes) {
  Connection& connection = transaction.connection;
  if (const Status room = check_link_quota(transaction, link.workspace, policy); !room) return room.error();
  Result<Lookup> lookup = link.is_alias ? claim_alias(connection, link) : claim_generated_code(connection, link, codes);
  if (!lookup) return lookup.error();

  link.created_at = transaction.now;
  link_store::insert(connection, link);
  lookup->was_empty = lookup->routes.empty();
  append_route(lookup->routes, link);
  transaction.changed.push_back(std::move(*lookup));
  transaction.events.push_back({by, std::nullopt, link});
  return CreatedLink{std::move(link)};
}

}  // namespace

Error idempotency_key_was_used() {
  return invalid("idempotency_key", "This idempotency key was used in the last 24 hours for another request.");
}

Result<CreatedLink> store_plan(Transaction& transaction, const LinkPlan& plan, const Principal& by,
                               const WorkspacePolicy& policy, CodeAllocator& codes) {
  Connection& connection = transaction.connection;
  const Link& wanted = plan.link;
  const std::string& key = plan.idempotency_key;

  std::string request_hash;
  if (!key.empty()) {
    request_hash = fingerprint(wanted.settings, fmt::format("{} {:d} {}", wanted.name.domain, plan.reuse_existing,
                                                            wanted.is_alias ? wanted.name.code : ""));
    idempotency_store::lock(connection, wanted.workspace, key);
    const auto earlier = idempotency_store::find(connection, wanted.workspace, key, transaction.now);
    if (earlier && earlier->request_hash != request_hash) return idempotency_key_was_used();
    if (std::optional<Link> link = earlier ? link_store::find(connection, earlier->link) : std::nullopt) {
      return CreatedLink{std::move(*link), false};
    }
  }
  // Checked only now, so that a retry gets its link even after the link has expired.
  if (wanted.status_at(transaction.now) == LinkStatus::expired) {
    return invalid("expires_at", "expires_at is in the past.");
  }

  std::optional<Link> reused = plan.reuse_existing ? find_reusable(transaction, wanted) : std::nullopt;
  Result<CreatedLink> created =
      reused ? CreatedLink{std::move(*reused), false} : insert_link(transaction, wanted, by, policy, codes);
  if (created && !key.empty()) {
    idempotency_store::insert(connection, wanted.workspace, key, {request_hash, created->link.name}, transaction.now);
  }
  return created;
}

}  // namespace curto
