#pragma once

#include "accounts/oidc/oidc_entrance.hpp"
#include "accounts/profile_service.hpp"
#include "accounts/team_service.hpp"
#include "accounts/user_service.hpp"
#include "accounts/workspace_service.hpp"
#include "api/endpoint.hpp"
#include "model/public_url.hpp"

namespace curto::api {

// What the handlers of accounts work with. It outlives them.
struct AccountServices {
  // The JSON of each link as it was made.
  using LinksAsCreated = std::function<Result<std::vector<std::string>>(WorkspaceId, std::span<const LinkId>)>;

  const Settings& settings;
  const PublicUrl& url;
  PasswordHasher& hasher;
  AccountBook& book;
  CredentialChecker& checker;
  Entrance& entrance;
  ProfileService& profiles;
  UserService& users;
  TeamService& teams;
  WorkspaceService& workspaces;
  // Null without a provider.
  OidcClient* oidc;
  std::vector<GroupGrant> grants;
  LinksAsCreated links_as_created;
};

void add_login_endpoints(Endpoints& endpoints, const AccountServices& services);
void add_oidc_endpoints(Endpoints& endpoints, const AccountServices& services);
void add_profile_endpoints(Endpoints& endpoints, const AccountServices& services);
void add_team_endpoints(Endpoints& endpoints, const AccountServices& services);
void add_workspace_endpoints(Endpoints& endpoints, const AccountServices& services);
void add_user_endpoints(Endpoints& endpoints, const AccountServices& services);

}  // namespace curto::api
