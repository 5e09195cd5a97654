#include "accounts/totp.hpp"
#include "api/accounts/handlers.hpp"
#include "api/caller.hpp"
#include "model/qr_code.hpp"

namespace curto::api {
namespace {

ProfileService::Self self(const Call& call) { return {call.principal, read_cookie(call.request, kLoginCookie)}; }

Answer me(const AccountServices& services, const Call& call) {
  return show_profile(services, 200, call.principal.user.value(), self(call).login);
}

Answer edit_me(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string name = fields.required("name");
  Status done = fields.finish();
  if (done) done = services.profiles.rename(self(call), name);
  return done ? me(services, call) : done.error();
}

Answer change_password(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string current = fields.required("current_password");
  const std::string next = fields.required("password");
  if (const Status read = fields.finish(); !read) return read.error();
  const Result<std::string> token = services.profiles.change_password(self(call), current, next);
  Answer answer = empty_response(outcome(token));
  if (answer) set_cookie(*answer, services.url, kBrowserCookie, *token, kBrowserLifetime);
  return answer;
}

Answer begin_totp(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string password = fields.required("password");
  if (const Status read = fields.finish(); !read) return read.error();
  const Result<User> user = services.profiles.begin_totp(self(call), password);
  if (!user) return user.error();
  const std::string uri = totp::to_uri(user->totp_secret, "curto", user->email);
  const Result<std::string> svg = draw_qr_code(uri, {.format = QrFormat::svg});
  if (!svg) return svg.error();
  return json_response(200, {{"secret", totp::to_text(user->totp_secret)}, {"uri", uri}, {"svg", *svg}});
}

Answer confirm_totp(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string code = fields.required("code");
  if (const Status read = fields.finish(); !read) return read.error();
  const Result<std::vector<std::string>> codes = services.profiles.confirm_totp(self(call), code);
  if (!codes) return codes.error();
  return json_response(200, json::object{{"recovery_codes", json::array(codes->begin(), codes->end())}});
}

Answer disable_totp(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string password = fields.required("password");
  const std::string code = fields.required("code");
  const Status read = fields.finish();
  return empty_response(read ? services.profiles.disable_totp(self(call), password, code) : read);
}

}  // namespace

void add_profile_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/me", {}, {}, with(services, me), Access::login},
      {patch, "/v1/me", {}, {}, with_fields(services, edit_me), Access::login},
      {put, "/v1/me/password", {}, {}, hashing(services, change_password), Access::login},
      {post, "/v1/me/totp", {}, {}, hashing(services, begin_totp), Access::login},
      {post, "/v1/me/totp/confirm", {}, {}, with_fields(services, confirm_totp), Access::login},
      {post, "/v1/me/totp/disable", {}, {}, hashing(services, disable_totp), Access::login},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
