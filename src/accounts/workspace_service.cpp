#include "accounts/workspace_service.hpp"

#include <limits>

#include "store/domain_store.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

// Each new workspace has fresh quotas, so open sign-up must not give any number.
constexpr std::size_t kMaxWorkspacesOfAUser = 20;

Result<Workspace> find_for(Connection& connection, const Principal& principal, WorkspaceId id) {
  const bool may_see = principal.is_operator() || id == principal.workspace;
  std::optional<Workspace> workspace = may_see ? account_store::find_workspace(connection, id) : std::nullopt;
  return workspace ? Result<Workspace>(std::move(*workspace)) : not_found("There is no such workspace.");
}

// Erasing a workspace removes its domains, and other workspaces may have links on one that was ever shared.
Status check_no_shared_domain(Connection& connection, WorkspaceId workspace) {
  domain_store::lock(connection);
  for (const Domain& domain : domain_store::list(connection, workspace, "", std::numeric_limits<int>::max())) {
    if (domain.workspace == workspace && domain.was_shared) {
      return conflict("This workspace holds " + domain.name +
                      ", which other workspaces may use. Only an operator can erase it.");
    }
  }
  return {};
}

}  // namespace

Result<Membership> WorkspaceService::current(const Principal& principal) {
  const auto found = book_.read(
      [&](Connection& connection) { return account_store::find_workspace(connection, principal.workspace); });
  if (!found) return found.error();
  return *found ? Result<Membership>({**found, principal.role}) : not_found("This workspace has been erased.");
}

Result<std::vector<account_store::WorkspaceSummary>> WorkspaceService::list(IdPage page) {
  return book_.read([&](Connection& connection) { return account_store::list_workspaces(connection, page); });
}

Result<Workspace> WorkspaceService::create(const Principal& principal, std::string_view name) {
  if (!may_create(principal)) return forbidden("Only an operator can make a workspace here.");
  const Result<std::string> checked = parse_workspace_name(name, "name");
  if (!checked) return checked.error();
  return book_.change(principal, [&](AccountChange& change) -> Result<Workspace> {
    Connection& connection = change.connection;
    if (principal.is_operator() && account_store::find_by_handle(connection, *checked)) {
      return conflict("There is a workspace of this name already.", "name");
    }
    if (!principal.is_operator() &&
        account_store::list_memberships(connection, principal.user.value()).size() >= kMaxWorkspacesOfAUser) {
      return forbidden("You have reached the limit of 20 workspaces.");
    }
    const Workspace workspace = change.add_workspace(*checked, principal.is_operator() ? *checked : "");
    if (!principal.is_login()) return workspace;
    const Result<Member> owner =
        change.set_member(workspace.id, user_store::find_user(connection, *principal.user).value(), Role::owner);
    return owner ? Result<Workspace>(workspace) : owner.error();
  });
}

Result<Workspace> WorkspaceService::rename(const Principal& owner, WorkspaceId id, std::string_view name) {
  const Result<std::string> checked = parse_workspace_name(name, "name");
  if (!checked) return checked.error();
  return book_.change(owner, [&](AccountChange& change) -> Result<Workspace> {
    const Result<Workspace> workspace = find_for(change.connection, owner, id);
    return workspace ? change.rename_workspace(*workspace, *checked) : workspace;
  });
}

Status WorkspaceService::erase(const Principal& owner, WorkspaceId id) {
  return book_.change(owner, [&](AccountChange& change) {
    const Result<Workspace> workspace = find_for(change.connection, owner, id);
    Status allowed = outcome(workspace);
    if (allowed && !owner.is_operator()) allowed = check_no_shared_domain(change.connection, id);
    if (allowed) change.erase_workspace(*workspace);
    return allowed;
  });
}

Result<account_store::StoredPolicy> WorkspaceService::policy(const Principal& principal) {
  return book_.read(
      [&](Connection& connection) { return account_store::read_policy(connection, principal.workspace); });
}

Status WorkspaceService::set_quotas(const Principal& operator_, WorkspaceId id, const Quotas& quotas) {
  return book_.change(operator_, [&](AccountChange& change) {
    const Result<Workspace> workspace = find_for(change.connection, operator_, id);
    if (workspace) change.set_quotas(id, quotas);
    return outcome(workspace);
  });
}

Result<AliasRules> WorkspaceService::set_alias_rules(const Principal& owner, AliasRules rules) {
  Result<AliasRules> checked = parse_alias_rules(std::move(rules));
  if (!checked) return checked;
  return book_.change(owner, [&](AccountChange& change) {
    change.set_alias_rules(owner.workspace, *checked);
    return checked;
  });
}

Result<std::vector<AuditRecord>> WorkspaceService::audit(const AuditQuery& query) {
  return book_.read([&](Connection& connection) { return audit_store::list(connection, query); });
}

}  // namespace curto
