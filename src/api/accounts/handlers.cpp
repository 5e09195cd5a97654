#include "api/accounts/handlers.hpp"

#include <fmt/core.h>

#include "accounts/tokens.hpp"

namespace curto::api {

std::string Form::required(std::string_view name) {
  std::optional<std::string> value = text(name);
  if (!value && mistake_) mistake_ = invalid(std::string(name), fmt::format("{} is required, as a string.", name));
  return value.value_or("");
}

Role Form::member_role(std::string_view name) {
  const std::optional<Role> role = parse_role(required(name));
  if ((!role || role == Role::operator_) && mistake_) {
    mistake_ = invalid(std::string(name), fmt::format("{} must be viewer, editor or owner.", name));
  }
  return role.value_or(Role::viewer);
}

Handler plain(const AccountServices& services, Answer (*handler)(const AccountServices&, const Call&)) {
  return std::bind_front(handler, std::cref(services));
}

Handler with_form(const AccountServices& services, Answer (*handler)(const AccountServices&, const Call&, Form&)) {
  return [&services, handler](const Call& call) -> Answer {
    const Result<json::value> body = parse_json(call.body);
    if (!body) return body.error();
    Form form(*body);
    return handler(services, call, form);
  };
}

LateHandler hashing(const AccountServices& services, Answer (*handler)(const AccountServices&, const Call&, Form&)) {
  return [&services, run = with_form(services, handler)](const Call& call, const Reply& reply) {
    Status queued = call.principal.is_command() ? services.checker.admit_stranger(call.request.client) : Status{};
    // The request that `call` refers to lives as long as `reply`.
    if (queued) queued = services.hasher.submit([run, call, reply] { reply(run(call)); });
    if (!queued) reply(queued.error());
  };
}

Answer no_content(const Status& done) { return done ? Answer({.status = 204}) : done.error(); }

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

NewUser read_new_user(Form& form) {
  return {form.required("email"), form.required("password"), form.text("name").value_or("")};
}

}  // namespace curto::api
