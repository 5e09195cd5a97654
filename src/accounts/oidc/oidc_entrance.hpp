#pragma once

#include "accounts/entrance.hpp"
#include "accounts/oidc/oidc_client.hpp"

namespace curto {

// One item of the setting oidc.groups.
struct GroupGrant {
  std::string group;
  // Empty for the role operator.
  std::string workspace;
  Role role = Role::operator_;
};

// Also checks that the other oidc settings go together.
Result<std::vector<GroupGrant>> parse_group_grants(const Settings& settings);

// Logs in someone whom the provider has vouched for, and gives them the roles of their groups, taking away those that
// earlier groups gave. A first login needs a group, an invitation or open sign-up, and is otherwise `forbidden`.
// So is that of the last operator without their group, who can neither lose the role nor go on using it.
Result<Login> enter_by_oidc(AccountChange& change, const OidcPerson& person, std::span<const GroupGrant> grants,
                            std::string_view invitation, bool open_signup);

}  // namespace curto
