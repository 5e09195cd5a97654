#pragma once

#include <optional>
#include <variant>

#include "model/audit.hpp"
#include "model/domain.hpp"
#include "model/principal.hpp"
#include "store/database.hpp"

namespace curto {

// What a workspace has under a name.
using DomainEntry = std::variant<Domain, DomainClaim>;

// The steps of one transaction on domains, under their lock. None checks the actor's role.
class DomainChange {
 public:
  DomainChange(Connection& transaction, Principal actor, Time now);

  // Gives the name to the claim's workspace, in place of the claim. Nothing if the name is in use.
  std::optional<Domain> grant(const DomainClaim& claim);
  void remove(const DomainEntry& entry);

  // Writes to the audit log of the workspace that holds the entry, and for the default domain to the actor's.
  void record(AuditAction action, const std::optional<DomainEntry>& before, const std::optional<DomainEntry>& after);

  Connection& connection;

 private:
  Principal actor_;
  Time now_;
};

// Removes some domains and claims of an erased workspace. True if there may be more.
Result<bool> clear_erased_domains(Database& primary, Time now);

}  // namespace curto
