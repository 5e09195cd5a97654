#pragma once

#include "accounts/account_book.hpp"
#include "store/account_store.hpp"
#include "store/audit_store.hpp"

namespace curto {

// Workspaces themselves, their policies and their audit logs. Calls block.
// Those that take an ID find only the principal's own workspace, unless the principal is an operator.
class WorkspaceService {
 public:
  WorkspaceService(AccountBook& book, bool open_signup) : book_(book), open_signup_(open_signup) {}

  [[nodiscard]] bool may_create(const Principal& principal) const {
    return principal.is_operator() || (open_signup_ && principal.is_login());
  }

  Result<Membership> current(const Principal& principal);
  Result<std::vector<account_store::WorkspaceSummary>> list(IdPage page);
  // A login becomes its owner.
  Result<Workspace> create(const Principal& principal, std::string_view name);
  Result<Workspace> rename(const Principal& owner, WorkspaceId id, std::string_view name);
  // Members and keys go at once. Links, clicks, domains, webhooks and the audit log go in the background.
  Status erase(const Principal& owner, WorkspaceId id);

  Result<account_store::StoredPolicy> policy(const Principal& principal);
  Status set_quotas(const Principal& operator_, WorkspaceId id, const Quotas& quotas);
  Result<AliasRules> set_alias_rules(const Principal& owner, AliasRules rules);

  Result<std::vector<AuditRecord>> audit(const AuditQuery& query);

 private:
  AccountBook& book_;
  bool open_signup_;
};

}  // namespace curto
