#include "accounts/policy_service.hpp"

#include "store/account_store.hpp"

namespace curto {

Result<std::shared_ptr<const WorkspacePolicy>> PolicyService::get(WorkspaceId workspace) {
  return memory_.get(workspace, [&] {
    return database_.fetch([&](Connection& connection) {
      account_store::StoredPolicy stored = account_store::read_policy(connection, workspace);
      return std::make_shared<const WorkspacePolicy>(stored.quotas, std::move(stored.aliases));
    });
  });
}

}  // namespace curto
