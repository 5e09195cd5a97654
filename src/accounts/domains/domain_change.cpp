#include "accounts/domains/domain_change.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "store/audit_store.hpp"
#include "store/domain_store.hpp"
#include "store/purge_store.hpp"

namespace curto {
namespace {

std::optional<std::string> describe(const std::optional<DomainEntry>& entry) {
  if (!entry) return std::nullopt;
  const Domain* const domain = std::get_if<Domain>(&*entry);
  const auto fields = [&](const auto& held) {
    return boost::json::object{{"name", domain != nullptr && domain->is_default() ? "(default)" : held.name},
                               {"status", domain != nullptr ? "active" : "pending"},
                               {"shared", domain != nullptr && domain->shared},
                               {"root_url", held.landing.root_url},
                               {"not_found_url", held.landing.not_found_url}};
  };
  return boost::json::serialize(std::visit(fields, *entry));
}

}  // namespace

DomainChange::DomainChange(Connection& transaction, Principal actor, Time now)
    : connection(transaction), actor_(std::move(actor)), now_(now) {
  domain_store::lock(connection);
}

std::optional<Domain> DomainChange::grant(const DomainClaim& claim) {
  const std::optional<Domain> earlier = domain_store::find(connection, claim.name);
  if (earlier && !earlier->removed) return std::nullopt;
  domain_store::delete_claim(connection, claim.workspace, claim.name);
  domain_store::save(connection, {.name = claim.name,
                                  .workspace = claim.workspace,
                                  .shared = false,
                                  .was_shared = earlier && earlier->workspace == claim.workspace && earlier->was_shared,
                                  .landing = claim.landing,
                                  .created_at = claim.created_at});
  // Until now the name may have served the default domain's links.
  purge_store::enqueue_all(connection, now_);
  return domain_store::find(connection, claim.name);
}

void DomainChange::remove(const DomainEntry& entry) {
  if (const auto* claim = std::get_if<DomainClaim>(&entry)) {
    domain_store::delete_claim(connection, claim->workspace, claim->name);
    return;
  }
  Domain domain = std::get<Domain>(entry);
  domain.removed = true;
  domain.landing = {};
  domain_store::save(connection, domain);
  purge_store::enqueue_all(connection, now_);
}

void DomainChange::record(AuditAction action, const std::optional<DomainEntry>& before,
                          const std::optional<DomainEntry>& after) {
  const DomainEntry& subject = after ? *after : before.value();
  const Domain* const domain = std::get_if<Domain>(&subject);
  Principal there = actor_;
  if (domain != nullptr && !domain->is_default()) there.workspace = domain->workspace;
  const AuditEntry entry{action, domain != nullptr ? domain->id : 0, describe(before), describe(after)};
  if (entry.before != entry.after) audit_store::append(connection, there, entry, now_);
}

Result<bool> clear_erased_domains(Database& primary, Time now) {
  const auto erased = primary.fetch([](Connection& connection) { return domain_store::find_erased(connection); });
  if (!erased || !*erased) return erased ? Result<bool>(false) : erased.error();
  const Status cleared = primary.apply([&](Connection& connection) {
    DomainChange change(connection, {}, now);
    for (const Domain& domain : domain_store::held_by(connection, **erased)) change.remove(domain);
    domain_store::delete_claims_and_token(connection, **erased);
  });
  return cleared ? Result<bool>(true) : cleared.error();
}

}  // namespace curto
