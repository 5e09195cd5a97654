#include "accounts/domains/domain_service.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/special_hosts.hpp"
#include "store/account_store.hpp"

namespace curto {
namespace {

// Each costs the workers lookups, whatever the workspace's quota is.
constexpr std::size_t kMaxClaims = 100;

Error no_such_domain() { return not_found("This workspace has no such domain."); }

const std::string& name_of(const DomainEntry& entry) {
  return std::visit([](const auto& held) -> const std::string& { return held.name; }, entry);
}

Status check_may_change(const Principal& principal, const DomainEntry& entry) {
  const Domain* const domain = std::get_if<Domain>(&entry);
  if (domain == nullptr || !domain->shared || principal.is_operator()) return {};
  return forbidden("Only an operator can change the default domain or a shared one.");
}

Status check_room(Connection& connection, const Principal& principal) {
  const WorkspaceId workspace = principal.workspace;
  if (!principal.is_operator() &&
      domain_store::list_claims(connection, workspace, "", kMaxClaims).size() == kMaxClaims) {
    return forbidden("This workspace has reached the limit of 100 pending domains. Prove or remove one first.");
  }
  return check_quota(account_store::read_policy(connection, workspace).quotas.domains,
                     domain_store::count(connection, workspace), "domains");
}

void apply_landing(const DomainInput& input, Landing& landing) {
  if (input.root_url) landing.root_url = *input.root_url;
  if (input.not_found_url) landing.not_found_url = *input.not_found_url;
}

void save_edited(Connection& connection, const DomainInput& input, Domain& domain) {
  apply_landing(input, domain.landing);
  domain.shared = input.shared.value_or(domain.shared);
  domain.was_shared |= domain.shared;
  domain_store::save(connection, domain);
}

}  // namespace

Result<DomainPage> DomainService::list(const Principal& principal, std::string_view cursor, std::size_t limit) {
  return primary_.fetch([&](Connection& connection) {
    DomainPage page;
    std::vector<DomainEntry>& entries = page.entries;
    const auto append = [&](const auto& found) { entries.insert(entries.end(), found.begin(), found.end()); };
    append(domain_store::list(connection, principal.workspace, cursor, limit + 1));
    append(domain_store::list_claims(connection, principal.workspace, cursor, limit + 1));
    // A claim to a name that has since been shared comes second, and is left out.
    std::ranges::stable_sort(entries, {}, name_of);
    const auto repeats = std::ranges::unique(entries, {}, name_of);
    entries.erase(repeats.begin(), repeats.end());
    if (entries.size() > limit) {
      entries.resize(limit);
      page.next_cursor = name_of(entries.back());
    }
    if (cursor.empty()) entries.emplace(entries.begin(), domain_store::find(connection, "").value());
    return page;
  });
}

Result<DomainEntry> DomainService::get(const Principal& principal, std::string_view name) {
  Result<DomainEntry> entry = no_such_domain();
  const Status read = primary_.read([&](Connection& connection) { entry = find(connection, principal, name); });
  return read ? entry : read.error();
}

Result<DomainEntry> DomainService::add(const Principal& principal, std::string_view name, DomainInput input) {
  const Result<std::string> stored = stored_name(name);
  if (!stored) return stored.error();
  if (stored->empty()) return conflict("This is the default domain, which every workspace has already.", "name");
  if (!principal.is_operator() && is_internal_name(*stored)) {
    return invalid("name", "name is an internal name, which only an operator can add.");
  }
  if (const Status checked = check(principal, *stored, input); !checked) return checked.error();

  return change(principal, [&](DomainChange& change) -> Result<DomainEntry> {
    Connection& connection = change.connection;
    const Result<DomainEntry> known = find(connection, principal, *stored);
    // An operator may settle a workspace's claim without its record.
    const bool settles = known && principal.is_operator() && std::holds_alternative<DomainClaim>(*known);
    if (known && !settles) return conflict("This domain has been added already.", "name");
    if (const Status room = settles ? Status{} : check_room(connection, principal); !room) return room.error();

    DomainClaim claim{.workspace = principal.workspace, .name = *stored, .created_at = clock_.now()};
    if (settles) claim = std::get<DomainClaim>(*known);
    DomainEntry added;
    if (principal.is_operator()) {
      std::optional<Domain> domain = change.grant(claim);
      if (!domain) return conflict("Another workspace has this domain. Remove it there first.", "name");
      save_edited(connection, input, *domain);
      added = std::move(*domain);
    } else {
      apply_landing(input, claim.landing);
      claim.token = domain_store::ensure_token(connection, claim.workspace);
      domain_store::save_claim(connection, claim, claim.created_at);
      added = std::move(claim);
    }
    change.record(AuditAction::domain_added, std::nullopt, added);
    return added;
  });
}

Result<DomainEntry> DomainService::edit(const Principal& principal, std::string_view name, DomainInput input) {
  const Result<DomainEntry> known = get(principal, name);
  if (const Status checked = known ? check(principal, name_of(*known), input) : known.error(); !checked)
    return checked.error();

  return change(principal, [&](DomainChange& change) -> Result<DomainEntry> {
    Result<DomainEntry> before = find(change.connection, principal, name);
    if (!before) return before;
    if (const Status allowed = check_may_change(principal, *before); !allowed) return allowed.error();
    DomainEntry after = *before;
    if (auto* claim = std::get_if<DomainClaim>(&after)) {
      if (input.shared == true) return invalid("shared", "A domain cannot be shared while it is pending.");
      apply_landing(input, claim->landing);
      domain_store::save_claim(change.connection, *claim, clock_.now());
    } else {
      auto& domain = std::get<Domain>(after);
      if (domain.is_default() && input.shared == false)
        return invalid("shared", "The default domain is always shared.");
      save_edited(change.connection, input, domain);
    }
    change.record(AuditAction::domain_edited, *before, after);
    return after;
  });
}

Status DomainService::remove(const Principal& principal, std::string_view name) {
  const Result<DomainEntry> removed = change(principal, [&](DomainChange& change) -> Result<DomainEntry> {
    Result<DomainEntry> entry = find(change.connection, principal, name);
    if (!entry) return entry;
    if (const Status allowed = check_may_change(principal, *entry); !allowed) return allowed.error();
    if (const auto* domain = std::get_if<Domain>(&*entry);
        domain != nullptr && domain->was_shared && !principal.is_operator()) {
      return forbidden("Other workspaces may have links on this domain, so only an operator can remove it.");
    }
    if (name_of(*entry).empty())
      return invalid("name", "The default domain cannot be removed. The setting url names it.");
    change.remove(*entry);
    change.record(AuditAction::domain_removed, *entry, std::nullopt);
    return entry;
  });
  return removed ? Status{} : removed.error();
}

Result<std::string> DomainService::stored_name(std::string_view name) const {
  if (equals_ignoring_case(name, url_.domain())) return std::string();
  Result<std::string> parsed = parse_domain_name(name);
  return parsed && *parsed == host_name(url_.domain()) ? std::string() : parsed;
}

Result<DomainEntry> DomainService::find(Connection& connection, const Principal& principal,
                                        std::string_view name) const {
  const Result<std::string> stored = stored_name(name);
  if (!stored) return no_such_domain();
  const std::optional<Domain> domain = domain_store::find(connection, *stored);
  if (domain && domain->is_usable_by(principal.workspace)) return DomainEntry(*domain);
  if (auto claim = domain_store::find_claim(connection, principal.workspace, *stored)) return DomainEntry(*claim);
  if (domain && !domain->removed && principal.is_operator()) return DomainEntry(*domain);
  return no_such_domain();
}

Status DomainService::check(const Principal& principal, std::string_view name, DomainInput& input) const {
  if (input.shared == true && !principal.is_operator())
    return forbidden("Only an operator can share a domain.", "shared");
  for (const auto& [field, url] : {std::pair{"root_url", &input.root_url}, {"not_found_url", &input.not_found_url}}) {
    if (url->value_or("").empty()) continue;
    if (Status allowed = need_role(principal, Role::owner); !allowed) return allowed;
    Result<Destination> destination = parse_destination(url->value(), allow_private_);
    if (!destination) return invalid(field, destination.error().message);
    if (destination->host == name || url_.is_own(*destination) || directory_.is_own_host(destination->host)) {
      return invalid(field,
                     std::string(field) + " is on this service's own domain, so it could make a loop of redirects.");
    }
    if (Status reputable = check_landing_(principal, destination->url, field); !reputable) return reputable;
    *url = std::move(destination->url);
  }
  return {};
}

Result<DomainEntry> DomainService::change(const Principal& principal,
                                          FunctionRef<Result<DomainEntry>(DomainChange&)> work) {
  Result<DomainEntry> entry = no_such_domain();
  const Status written = primary_.write([&](Connection& connection) {
    DomainChange change(connection, principal, clock_.now());
    entry = work(change);
    return entry ? Status{} : entry.error();
  });
  if (!written) return written.error();
  // The change is made. If this fails, the next poll brings it.
  std::ignore = directory_.refresh();
  return entry;
}

}  // namespace curto
