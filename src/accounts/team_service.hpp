#pragma once

#include "accounts/account_book.hpp"

namespace curto {

// Who may get into the principal's workspace: its members, invitations and keys. Calls block.
// Something of another workspace is not found.
class TeamService {
 public:
  explicit TeamService(AccountBook& book) : book_(book) {}

  Result<std::vector<Member>> members(const Principal& principal, IdPage page);
  Result<Member> set_role(const Principal& owner, UserId user, Role role);
  // For an owner, or for a login that leaves.
  Status remove_member(const Principal& principal, UserId user);

  Result<std::vector<Invitation>> invitations(const Principal& owner, IdPage page);
  // Fills in `invitation`, and returns its token.
  Result<std::string> invite(const Principal& owner, Invitation& invitation);
  Status revoke_invitation(const Principal& owner, std::int64_t id);

  // An owner has all of the workspace's keys. Another member's login has that member's own.
  Result<std::vector<ApiKey>> keys(const Principal& principal, IdPage page);
  // Fills in `key`, and returns its secret.
  Result<std::string> create_key(const Principal& principal, ApiKey& key);
  Status revoke_key(const Principal& principal, KeyId id);

 private:
  AccountBook& book_;
};

}  // namespace curto
