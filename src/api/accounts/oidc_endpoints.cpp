#include "accounts/tokens.hpp"
#include "api/accounts/handlers.hpp"
#include "api/caller.hpp"
#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/template.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

// The login's seed, a dot, and the invitation if there is one.
constexpr std::string_view kSeedCookie = "curto_oidc";
constexpr Duration kSeedLifetime = std::chrono::minutes(10);

Answer start(const AccountServices& services, const Call& /*call*/, Fields& fields) {
  const std::string invitation = fields.text("invitation").value_or("");
  if (const Status read = fields.finish(); !read) return read.error();
  if (invitation.size() > 100 || !from_base64(invitation))
    return invalid("invitation", "invitation is not an invitation's token.");
  const std::string seed = new_token();
  const Result<std::string> url = services.oidc->authorization_url(seed);
  if (!url) return url.error();
  http::Response response = json_response(200, {{"url", *url}});
  set_cookie(response, services.url, kSeedCookie, seed + "." + invitation, kSeedLifetime);
  return response;
}

// A page and not a redirect, since no redirect of curto's sets a cookie.
http::Response go_to_dashboard(const AccountServices& services, std::string_view failure) {
  const std::string target =
      services.url.text() + "/admin/" + (failure.empty() ? "" : "#oidc_error=") + std::string(failure);
  http::Response page = http::make_response(
      200, "text/html; charset=utf-8",
      render_template(
          R"(<!doctype html><meta http-equiv="refresh" content="0;url={{target}}"><a href="{{target}}">curto</a>)",
          {{"target", target}}));
  page.add_header("Referrer-Policy", "no-referrer");
  set_cookie(page, services.url, kSeedCookie, "", {});
  return page;
}

Answer finish(const AccountServices& services, const Call& call) {
  std::string_view invitation = read_cookie(call.request, kSeedCookie);
  const std::string_view seed = take_until(invitation, '.');
  if (!OidcClient::is_state_of(seed, call.query.text("state"))) return go_to_dashboard(services, "expired");
  if (!call.query.text("error").empty()) return go_to_dashboard(services, "refused");

  const Result<OidcPerson> person = services.oidc->finish(seed, call.query.text("code"), call.query.text("iss"));
  const auto enter = [&](AccountChange& change) {
    return enter_by_oidc(change, *person, services.grants, invitation, services.settings.open_signup);
  };
  const Result<Login> login = person ? services.book.change(call.principal, enter) : person.error();
  if (!login) {
    log::warning("A login at the OpenID provider failed: {}", login.error().describe());
    if (login.error().kind == ErrorKind::unavailable) return go_to_dashboard(services, "unavailable");
    return go_to_dashboard(services, person ? "no_access" : "refused");
  }
  http::Response page = go_to_dashboard(services, "");
  set_cookie(page, services.url, kLoginCookie, login->token, login->lifetime);
  return page;
}

// Runs `handler` on the provider's threads. `refuse` answers a call that cannot wait for them.
LateHandler at_provider(const AccountServices& services, Handler handler, std::function<Answer(const Error&)> refuse) {
  return [&services, handler = std::move(handler), refuse = std::move(refuse)](const Call& call, const Reply& reply) {
    if (services.oidc == nullptr) return reply(not_found("No OpenID provider is set up. See the setting oidc.issuer."));
    Status queued = services.checker.admit_stranger(call.request.client);
    // The request that `call` refers to lives as long as `reply`.
    if (queued) queued = services.oidc->submit([handler, call, reply] { reply(handler(call)); });
    if (!queued) reply(refuse(queued.error()));
  };
}

}  // namespace

void add_oidc_endpoints(Endpoints& endpoints, const AccountServices& services) {
  const auto as_problem = [](const Error& error) { return error; };
  const auto as_page = [&services](const Error& /*error*/) { return go_to_dashboard(services, "unavailable"); };
  endpoints.push_back({.method = http::Method::post,
                       .path = "/v1/auth/oidc/start",
                       .handler = at_provider(services, with_fields(services, start), as_problem),
                       .access = Access::guest});
  endpoints.push_back({.method = http::Method::get,
                       .path = "/v1/auth/oidc/callback",
                       .query = {"code", "state", "iss", "error"},
                       .handler = at_provider(services, with(services, finish), as_page),
                       .access = Access::guest,
                       .ignores_unknown_query = true});
}

}  // namespace curto::api
