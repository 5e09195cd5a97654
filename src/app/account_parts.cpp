#include "app/account_parts.hpp"

namespace curto {

AccountParts::AccountParts(const Settings& settings, Database& primary, const Clock& clock)
    : hasher(settings.threads),
      policies(primary, clock),
      keys(primary, clock),
      logins(primary, clock),
      book(primary, keys, policies, clock),
      checker(primary, hasher, clock),
      entrance(book, checker, settings.open_signup),
      settings_(settings),
      primary_(primary),
      clock_(clock) {}

Status AccountParts::add_endpoints(api::Endpoints& endpoints, const PublicUrl& url,
                                   api::AccountServices::LinksAsCreated links_as_created) {
  Result<std::vector<GroupGrant>> grants = parse_group_grants(settings_);
  if (!grants) return grants.error();
  if (!settings_.oidc_issuer.empty()) oidc_.emplace(settings_, url.text() + "/v1/auth/oidc/callback", clock_);
  const api::AccountServices& services = services_.emplace(
      api::AccountServices{settings_, url, hasher, book, checker, entrance, profiles_, users, teams_, workspaces_,
                           oidc_ ? &*oidc_ : nullptr, std::move(*grants), std::move(links_as_created)});
  for (const auto add : {api::add_login_endpoints, api::add_oidc_endpoints, api::add_profile_endpoints,
                         api::add_team_endpoints, api::add_workspace_endpoints, api::add_user_endpoints}) {
    add(endpoints, services);
  }
  return {};
}

void AccountParts::start_upkeep() {
  constexpr std::chrono::seconds kPause{1};
  if (settings_.roles.api) saving_uses_.emplace("Key uses", kPause, [this] { return nothing_more(keys.save_uses()); });
  if (settings_.roles.worker) clearing_.emplace("Audit logs", kPause, [this] { return clear_erased(); });
}

Result<bool> AccountParts::clear_erased() {
  const auto erased = primary_.fetch(&audit_store::find_erased);
  if (!erased || !*erased) return nothing_more(outcome(erased));
  const Status cleared = primary_.apply([&](Connection& connection) { audit_store::clear_some(connection, **erased); });
  return cleared ? Result<bool>(true) : cleared.error();
}

}  // namespace curto
