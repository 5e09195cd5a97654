#include "links/reputation/landing_checks.hpp"

#include <algorithm>
#include <random>

#include "accounts/domains/domain_change.hpp"
#include "store/domain_store.hpp"

namespace curto {
namespace {

constexpr Duration kLandingTimeout = std::chrono::seconds(4);

void drop_landing(DomainChange& change, std::string_view name, std::string_view listed) {
  const std::optional<Domain> before = domain_store::find(change.connection, name);
  if (!before) return;
  Domain after = *before;
  for (std::string* url : {&after.landing.root_url, &after.landing.not_found_url}) {
    if (*url == listed) url->clear();
  }
  domain_store::save(change.connection, after);
  change.record(AuditAction::domain_edited, *before, after);
}

}  // namespace

Status check_landings(Database& primary, Reputation& reputation, const LocalLists& local, std::size_t most, Time now) {
  auto domains = primary.fetch([](Connection& connection) { return domain_store::changed_since(connection, 0); });
  if (!domains) return domains.error();
  std::erase_if(*domains, [](const Domain& domain) {
    return domain.shared || (domain.landing.root_url.empty() && domain.landing.not_found_url.empty());
  });
  std::ranges::shuffle(*domains, std::mt19937_64(random_number()));
  domains->resize(std::min(domains->size(), most));

  std::vector<Destinations> urls;
  for (const Domain& domain : *domains) {
    urls.push_back({domain.landing.root_url});
    urls.push_back({domain.landing.not_found_url});
  }
  const std::vector<std::optional<Advice>> advice = reputation.ask(local, urls, kLandingTimeout);
  for (std::size_t i = 0; i < urls.size(); ++i) {
    const std::optional<Advice>& said = advice[i];
    if (!said || !said->warning) continue;
    const std::string& name = (*domains)[i / 2].name;
    Status dropped = primary.apply([&](Connection& connection) {
      DomainChange change(connection, {}, now);
      drop_landing(change, name, urls[i].front());
    });
    if (!dropped) return dropped;
    log::warning("A landing URL of {} is removed, since {} lists it.", name, to_string(said->warning->source));
  }
  return {};
}

}  // namespace curto
