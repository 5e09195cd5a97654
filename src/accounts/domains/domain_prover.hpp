#pragma once

#include "accounts/domains/domain_change.hpp"
#include "accounts/domains/domain_directory.hpp"
#include "base/ip_address.hpp"

namespace curto {

// Turns claims into domains once DNS shows their record. Calls block for as long as DNS takes.
class DomainProver {
 public:
  DomainProver(Database& primary, DomainDirectory& directory, std::optional<Endpoint> resolver, const Clock& clock)
      : primary_(primary), directory_(directory), resolver_(resolver), clock_(clock) {}

  // The domain, or the claim with the reason why it is still one.
  Result<DomainEntry> check(const Principal& actor, const DomainClaim& claim);
  // Checks the claim that has been due longest. True if there was one. Any number of workers may call it.
  Result<bool> check_next();

 private:
  // Empty if the record is there.
  [[nodiscard]] std::string find_problem(const DomainClaim& claim) const;

  Database& primary_;
  DomainDirectory& directory_;
  std::optional<Endpoint> resolver_;
  const Clock& clock_;
};

}  // namespace curto
