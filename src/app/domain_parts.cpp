#include "app/domain_parts.hpp"

#include "abuse/reputation/reputation.hpp"

namespace curto {
namespace {

constexpr unsigned kLookupThreads = 4;
constexpr std::size_t kLookupQueueLimit = 20;

}  // namespace

DomainParts::DomainParts(const Settings& settings, const PublicUrl& url, const Stores& stores,
                         DomainDirectory& directory, Reputation* reputation, const Clock& clock)
    : directory_(directory),
      service_(*stores.for_queries, directory, url, settings.allow_private_destinations, clock,
               std::bind_front(&Reputation::check_landing, reputation)),
      prover_(*stores.for_queries, directory, settings.dns_resolver, clock) {
  if (settings.roles.api) {
    lookups_.emplace("dns", Priority::background, kLookupThreads, kLookupQueueLimit);
    services_.emplace(url, service_, prover_, *lookups_);
  }
  if (settings.roles.worker) {
    checking_.emplace("Domain claims", std::chrono::seconds(1), [this, &stores, &clock] {
      const Result<bool> cleared = clear_erased_domains(*stores.for_queries, clock.now());
      return !cleared || *cleared ? cleared : prover_.check_next();
    });
  }
}

void DomainParts::add_endpoints(api::Endpoints& endpoints) {
  api::add_tls_endpoints(endpoints, directory_);
  if (services_) api::add_domain_endpoints(endpoints, *services_);
}

}  // namespace curto
