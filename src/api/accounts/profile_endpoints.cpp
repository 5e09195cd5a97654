#include "accounts/totp.hpp"
#include "api/accounts/handlers.hpp"
#include "api/caller.hpp"
#include "model/qr_code.hpp"

namespace curto::api {
namespace {

ProfileService::Self self(const Call& call) {
  return {call.principal, read_cookie(call.request, kLoginCookie), call.request.client};
}

Answer me(const AccountServices& services, const Call& call) {
  return show_profile(services, 200, call.principal.user.value(), self(call).login);
}

Answer edit_me(const AccountServices& services, const Call& call, Form& form) {
  const std::string name = form.required("name");
  Status done = form.finish();
  if (done) done = services.profiles.rename(self(call), name);
  return done ? me(services, call) : done.error();
}

Answer change_password(const AccountServices& services, const Call& call, Form& form) {
  const std::string current = form.required("current_password");
  const std::string next = form.required("password");
  const Status read = form.finish();
  return no_content(read ? services.profiles.change_password(self(call), current, next) : read);
}

Answer begin_totp(const AccountServices& services, const Call& call, Form& form) {
  const std::string password = form.required("password");
  if (const Status read = form.finish(); !read) return read.error();
  const Result<User> user = services.profiles.begin_totp(self(call), password);
  if (!user) return user.error();
  const std::string uri = totp::to_uri(user->totp_secret, "curto", user->email);
  const Result<std::string> svg = draw_qr_code(uri, {.format = QrFormat::svg});
  if (!svg) return svg.error();
  return json_response(200, {{"secret", totp::to_text(user->totp_secret)}, {"uri", uri}, {"svg", *svg}});
}

Answer confirm_totp(const AccountServices& services, const Call& call, Form& form) {
  const std::string code = form.required("code");
  if (const Status read = form.finish(); !read) return read.error();
  const Result<std::vector<std::string>> codes = services.profiles.confirm_totp(self(call), code);
  if (!codes) return codes.error();
  return json_response(200, json::object{{"recovery_codes", json::array(codes->begin(), codes->end())}});
}

Answer disable_totp(const AccountServices& services, const Call& call, Form& form) {
  const std::string password = form.required("password");
  const std::string code = form.required("code");
  const Status read = form.finish();
  return no_content(read ? services.profiles.disable_totp(self(call), password, code) : read);
}

}  // namespace

void add_profile_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/me", {}, {}, plain(services, me), Access::login},
      {patch, "/v1/me", {}, {}, with_form(services, edit_me), Access::login},
      {put, "/v1/me/password", {}, {}, hashing(services, change_password), Access::login},
      {post, "/v1/me/totp", {}, {}, hashing(services, begin_totp), Access::login},
      {post, "/v1/me/totp/confirm", {}, {}, with_form(services, confirm_totp), Access::login},
      {post, "/v1/me/totp/disable", {}, {}, hashing(services, disable_totp), Access::login},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
