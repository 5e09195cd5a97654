#include "api/accounts/handlers.hpp"

#include <fmt/core.h>

#include "accounts/tokens.hpp"

namespace curto::api {

Handler with_fields(const AccountServices& services, FieldsHandler handler) {
  return [&services, handler](const Call& call) {
    Fields fields(parse_json(call.body));
    return handler(services, call, fields);
  };
}

LateHandler hashing(const AccountServices& services, FieldsHandler handler) {
  return [&services, run = with_fields(services, handler)](const Call& call, const Reply& reply) {
    Status queued = call.principal.is_command() ? services.checker.admit_stranger(call.request.client) : Status{};
    // The request that `call` refers to lives as long as `reply`.
    if (queued) queued = services.hasher.submit([run, call, reply] { reply(run(call)); });
    if (!queued) reply(queued.error());
  };
}

// Only the API is sent it, so a visit to a link carries no cookie past a cache.
void set_cookie(http::Response& response, const PublicUrl& url, std::string_view name, std::string_view value,
                Duration lifetime) {
  response.add_header("Set-Cookie",
                      fmt::format("{}={}; Path={}/v1; Max-Age={}; HttpOnly; SameSite=Lax{}", name, value, url.path(),
                                  lifetime.count() / 1000, url.text().starts_with("https:") ? "; Secure" : ""));
}

Answer show_profile(const AccountServices& services, int status, UserId user, std::string_view login) {
  const Result<ProfileService::Profile> profile = services.profiles.read(user);
  if (!profile) return profile.error();
  json::array workspaces;
  for (Membership membership : profile->workspaces) {
    if (profile->user.is_operator) membership.role = Role::operator_;
    workspaces.push_back(to_json(membership));
  }
  const Principal principal{.role = profile->user.is_operator ? Role::operator_ : Role::viewer, .user = user};
  return json_response(status, {{"user", to_json(profile->user)},
                                {"workspaces", workspaces},
                                {"may_create_workspaces", services.workspaces.may_create(principal)},
                                {"csrf_token", csrf_token(login)}});
}

NewUser read_new_user(Fields& fields) {
  return {fields.required("email"), fields.required("password"), fields.text("name").value_or("")};
}

}  // namespace curto::api
