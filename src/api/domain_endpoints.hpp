#pragma once

#include "accounts/domains/domain_prover.hpp"
#include "accounts/domains/domain_service.hpp"
#include "api/call_limiter.hpp"
#include "api/endpoint.hpp"
#include "base/worker_pool.hpp"

namespace curto::api {

// It outlives the handlers.
struct DomainServices {
  const PublicUrl& url;
  DomainService& domains;
  DomainProver& prover;
  // For DNS, which may take seconds.
  WorkerPool& lookups;
  CallLimiter limiter{};
};

void add_domain_endpoints(Endpoints& endpoints, DomainServices& services);
// What Caddy asks before it gets a certificate. It is for nodes of every role.
void add_tls_endpoints(Endpoints& endpoints, const DomainDirectory& directory);

}  // namespace curto::api
