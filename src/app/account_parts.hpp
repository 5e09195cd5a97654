#pragma once

#include <optional>

#include "accounts/login_service.hpp"
#include "api/accounts/account_services.hpp"
#include "base/periodic.hpp"

namespace curto {

// Users, logins, keys and workspaces, wired the same way for the server and for commands.
class AccountParts {
 public:
  AccountParts(const Settings& settings, Database& primary, const Clock& clock);
  // Tasks that wait for the hasher or the provider use the services.
  ~AccountParts() {
    hasher.stop();
    if (oidc_) oidc_->stop();
  }

  // For the api role.
  Status add_endpoints(api::Endpoints& endpoints, const PublicUrl& url,
                       api::AccountServices::LinksAsCreated links_as_created);
  // Saves when keys were last used, and with the worker role clears the audit logs of erased workspaces.
  void start_upkeep();

  PasswordHasher hasher;
  PolicyService policies;
  KeyService keys;
  LoginService logins;
  AccountBook book;
  CredentialChecker checker;
  Entrance entrance;
  UserService users{book, checker};

 private:
  Result<bool> clear_erased();

  const Settings& settings_;
  Database& primary_;
  const Clock& clock_;
  ProfileService profiles_{book, checker};
  TeamService teams_{book};
  WorkspaceService workspaces_{book, settings_.open_signup};
  std::optional<OidcClient> oidc_;
  std::optional<api::AccountServices> services_;
  std::optional<Periodic> saving_uses_;
  std::optional<Periodic> clearing_;
};

}  // namespace curto
