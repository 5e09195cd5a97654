#include "accounts/domains/domain_prover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "net/dns_lookup.hpp"

namespace curto {
namespace {

Time next_check(const DomainClaim& claim, Time now) {
  return now + std::clamp<Duration>((now - claim.created_at) / 10, std::chrono::seconds(5), std::chrono::hours(6));
}

}  // namespace

std::string DomainProver::find_problem(const DomainClaim& claim) const {
  const std::string name = claim.record_name();
  if (name.size() > kMaxDomainNameBytes) return "The record's name is too long for DNS. Ask an operator to add this.";
  const Result<std::vector<std::string>> records = look_up_txt(name, resolver_);
  if (!records) return records.error().message;
  if (records->empty()) return fmt::format("{} has no TXT record yet.", name);
  const auto proves = [&](const std::string& record) { return trim(record) == claim.record_value(); };
  return std::ranges::any_of(*records, proves) ? "" : fmt::format("No TXT record of {} has this value.", name);
}

Result<DomainEntry> DomainProver::check(const Principal& actor, const DomainClaim& claim) {
  const std::string problem = find_problem(claim);
  DomainEntry entry;
  const Status written = primary_.write([&](Connection& connection) -> Status {
    const Time now = clock_.now();
    DomainChange change(connection, actor, now);
    std::optional<DomainClaim> current = domain_store::find_claim(connection, claim.workspace, claim.name);
    if (!current) {
      // It was proved or withdrawn during the lookup.
      const std::optional<Domain> domain = domain_store::find(connection, claim.name);
      if (!domain || !domain->is_usable_by(claim.workspace)) return not_found("The claim has been withdrawn.");
      entry = *domain;
    } else if (const std::optional<Domain> domain = problem.empty() ? change.grant(*current) : std::nullopt) {
      entry = *domain;
      change.record(AuditAction::domain_verified, *current, entry);
    } else {
      current->checked_at = now;
      current->problem = problem.empty() ? "The record is right, but the domain is in use by another workspace. That "
                                           "workspace or an operator must remove it first."
                                         : problem;
      domain_store::save_claim(connection, *current, next_check(*current, now));
      entry = std::move(*current);
    }
    return {};
  });
  if (!written) return written.error();
  if (std::holds_alternative<Domain>(entry)) std::ignore = directory_.refresh();
  return entry;
}

Result<bool> DomainProver::check_next() {
  const Time now = clock_.now();
  Result<std::optional<DomainClaim>> due =
      primary_.fetch([&](Connection& connection) { return domain_store::next_due_claim(connection, now); });
  if (!due || !*due) return due ? Result<bool>(false) : due.error();
  // Putting its next check off keeps other workers from making the same lookup.
  std::optional<DomainClaim> claim;
  const Status taken = primary_.apply([&](Connection& connection) {
    domain_store::lock(connection);
    claim = domain_store::next_due_claim(connection, now);
    if (claim) domain_store::save_claim(connection, *claim, next_check(*claim, now));
  });
  if (!taken || !claim) return taken ? Result<bool>(false) : taken.error();
  const Result<DomainEntry> checked = check({.workspace = claim->workspace}, *claim);
  if (!checked && checked.error().kind != ErrorKind::not_found) return checked.error();
  return true;
}

}  // namespace curto
