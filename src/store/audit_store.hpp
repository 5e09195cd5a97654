#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/account.hpp"
#include "model/audit.hpp"
#include "store/database.hpp"

namespace curto {

struct AuditRecord {
  std::int64_t id = 0;
  Time at;
  AuditEntry entry;
  std::optional<UserName> user;
  std::optional<KeyId> key;
  std::string key_name;
  std::string request_id;
};

struct AuditQuery {
  WorkspaceId workspace = 0;
  std::optional<SubjectKind> kind;
  // Needs `kind`. 0 is any.
  std::int64_t subject = 0;
  IdPage page;
};

// The database itself refuses to change an entry, or to delete one of a workspace that is not erased.
namespace audit_store {

// Call it in the change's own transaction. The entry goes to the log of `principal.workspace`.
// It takes no lock and no round trip.
void append(Connection& connection, const Principal& principal, const AuditEntry& entry, Time now);

// Newest first.
std::vector<AuditRecord> list(Connection& connection, const AuditQuery& query);

// An erased workspace that still has entries.
std::optional<WorkspaceId> find_erased(Connection& connection);
// Deletes as many of its entries as a short transaction can.
void clear_some(Connection& connection, WorkspaceId erased);

}  // namespace audit_store
}  // namespace curto
