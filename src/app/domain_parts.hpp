#pragma once

#include <optional>

#include "api/domain_endpoints.hpp"
#include "app/stores.hpp"
#include "base/periodic.hpp"

namespace curto {

class Reputation;

// What manages domains, as far as the node's roles need it. The API's pool must stop before it goes.
class DomainParts {
 public:
  // Only the api role needs `reputation`.
  DomainParts(const Settings& settings, const PublicUrl& url, const Stores& stores, DomainDirectory& directory,
              Reputation* reputation, const Clock& clock);

  void add_endpoints(api::Endpoints& endpoints);
  DomainService& service() { return service_; }

 private:
  const DomainDirectory& directory_;
  DomainService service_;
  DomainProver prover_;
  std::optional<api::DomainServices> services_;
  std::optional<WorkerPool> lookups_;
  std::optional<Periodic> checking_;
};

}  // namespace curto
