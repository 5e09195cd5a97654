#include "api/accounts/handlers.hpp"
#include "api/caller.hpp"

namespace curto::api {
namespace {

Answer logged_in(const AccountServices& services, int status, const Result<Login>& login) {
  Answer answer = login ? show_profile(services, status, login->user, login->token) : login.error();
  if (!answer) return answer;
  set_cookie(*answer, services.url, kLoginCookie, login->token, login->lifetime);
  set_cookie(*answer, services.url, kBrowserCookie, login->browser_token, kBrowserLifetime);
  return answer;
}

Answer login_options(const AccountServices& services, const Call& /*call*/) {
  const Result<bool> fresh = services.entrance.needs_setup();
  if (!fresh) return fresh.error();
  return json_response(
      200,
      {{"setup_needed", *fresh}, {"signup_open", services.settings.open_signup}, {"oidc", services.oidc != nullptr}});
}

Answer set_up(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string token = fields.required("token");
  const NewUser user = read_new_user(fields);
  if (const Status read = fields.finish(); !read) return read.error();
  return logged_in(services, 201, services.entrance.set_up(call.principal, token, user));
}

Answer sign_up(const AccountServices& services, const Call& call, Fields& fields) {
  const NewUser user = read_new_user(fields);
  const std::string invitation = fields.text("invitation").value_or("");
  if (const Status read = fields.finish(); !read) return read.error();
  return logged_in(services, 201, services.entrance.sign_up(call.principal, invitation, user));
}

Answer log_in(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string email = fields.required("email");
  const std::string password = fields.required("password");
  const std::string code = fields.text("code").value_or("");
  if (const Status read = fields.finish(); !read) return read.error();
  const Origin origin{call.request.client, read_cookie(call.request, kBrowserCookie)};
  return logged_in(services, 200, services.entrance.log_in(email, password, code, origin));
}

Answer log_out(const AccountServices& services, const Call& call) {
  Answer answer = empty_response(services.entrance.log_out(read_cookie(call.request, kLoginCookie)));
  if (answer) set_cookie(*answer, services.url, kLoginCookie, "", {});
  return answer;
}

Answer look_at_invitation(const AccountServices& services, const Call& /*call*/, Fields& fields) {
  const std::string token = fields.required("token");
  if (const Status read = fields.finish(); !read) return read.error();
  const auto found = services.entrance.look_at_invitation(token);
  if (!found) return found.error();
  const auto& [invitation, workspace] = *found;
  return json_response(200, {{"workspace_name", workspace.name},
                             {"role", to_string(invitation.role)},
                             {"expires_at", format_time(invitation.expires_at)}});
}

Answer accept_invitation(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string token = fields.required("token");
  if (const Status read = fields.finish(); !read) return read.error();
  return show(200, services.entrance.accept_invitation(call.principal, token));
}

}  // namespace

void add_login_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/auth", {}, {}, with(services, login_options), Access::guest},
      {post, "/v1/auth/setup", {}, {}, hashing(services, set_up), Access::guest},
      {post, "/v1/auth/signup", {}, {}, hashing(services, sign_up), Access::guest},
      {post, "/v1/auth/login", {}, {}, hashing(services, log_in), Access::guest},
      {post, "/v1/auth/logout", {}, {}, with(services, log_out), Access::login},
      {post, "/v1/auth/invitation", {}, {}, with_fields(services, look_at_invitation), Access::guest},
      {post, "/v1/auth/invitation/accept", {}, {}, with_fields(services, accept_invitation), Access::login},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
