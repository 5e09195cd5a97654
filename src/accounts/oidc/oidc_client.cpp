#include "accounts/oidc/oidc_client.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>

#include "accounts/oidc/id_token.hpp"
#include "accounts/tokens.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

namespace json = boost::json;

constexpr auto kDiscoveryLifetime = std::chrono::minutes(10);

// A list, or one string by itself.
std::vector<std::string> texts_in(const json::value& value, std::string_view name) {
  std::vector<std::string> texts;
  if (!text_in(value, name).empty()) texts.emplace_back(text_in(value, name));
  const json::value* const list = value.is_object() ? value.get_object().if_contains(name) : nullptr;
  for (const json::value& item : list != nullptr && list->is_array() ? list->get_array() : json::array{}) {
    if (item.is_string()) texts.emplace_back(item.get_string().subview());
  }
  return texts;
}

std::string basic_credentials(std::string_view user, std::string_view password) {
  return "Authorization: Basic " + to_standard_base64(encode_component(user) + ":" + encode_component(password));
}

}  // namespace

Status OidcClient::submit(std::function<void()> task) {
  return pool_.submit(std::move(task))
             ? Status{}
             : unavailable("Too many logins are waiting for the OpenID provider. Try again shortly.");
}

void OidcClient::stop() {
  stopping_ = true;
  pool_.stop();
}

Result<json::value> OidcClient::fetch_json(FetchRequest request) {
  if (stopping_) return unavailable("This node is stopping. Try again.");
  request.headers.emplace_back("Accept: application/json");
  const Result<FetchResponse> response = client_.fetch(std::move(request));
  if (!response || response->status >= 500) {
    return unavailable("The OpenID provider cannot be reached.",
                       response ? fmt::format("status {}", response->status) : response.error().message);
  }
  boost::system::error_code unreadable;
  json::value body = json::parse(response->body, unreadable);
  if (response->status == 200 && body.is_object()) return body;
  return forbidden(
      fmt::format("The OpenID provider answered {} {}.", response->status, encode_component(text_in(body, "error"))));
}

Result<json::value> OidcClient::discover() {
  std::unique_lock lock(mutex_);
  if (std::chrono::abs(clock_.now() - discovered_at_) < kDiscoveryLifetime) return provider_;
  lock.unlock();
  const std::string& issuer = settings_.oidc_issuer;
  Result<json::value> found =
      fetch_json({.url = issuer.substr(0, issuer.find_last_not_of('/') + 1) + "/.well-known/openid-configuration"});
  if (!found || text_in(*found, "issuer") != issuer) {
    return unavailable("The OpenID provider cannot be used.",
                       found ? "its issuer is not exactly oidc.issuer" : found.error().describe());
  }
  lock.lock();
  provider_ = *found;
  discovered_at_ = clock_.now();
  return found;
}

Result<std::string> OidcClient::authorization_url(std::string_view seed) {
  const Result<json::value> provider = discover();
  if (!provider) return provider.error();
  const std::string_view endpoint = text_in(*provider, "authorization_endpoint");
  const bool has_groups = std::ranges::count(texts_in(*provider, "scopes_supported"), "groups") > 0;
  return fmt::format(
      "{}{}response_type=code&scope=openid%20email%20profile{}&client_id={}&redirect_uri={}&state={}&nonce={}"
      "&code_challenge_method=S256&code_challenge={}",
      endpoint, endpoint.find('?') == std::string_view::npos ? '?' : '&', has_groups ? "%20groups" : "",
      encode_component(settings_.oidc_client_id), encode_component(redirect_uri_), derive_token(seed, "state"),
      derive_token(seed, "nonce"), to_base64(sha256(derive_token(seed, "verifier"))));
}

bool OidcClient::is_state_of(std::string_view seed, std::string_view state) {
  return !seed.empty() && same_secret(derive_token(seed, "state"), state);
}

Result<json::value> OidcClient::redeem(const json::value& provider, std::string_view seed, std::string_view code) {
  FetchRequest request{
      .url = std::string(text_in(provider, "token_endpoint")),
      .headers = {"Content-Type: application/x-www-form-urlencoded"},
      .body = fmt::format("grant_type=authorization_code&code={}&redirect_uri={}&code_verifier={}",
                          encode_component(code), encode_component(redirect_uri_), derive_token(seed, "verifier"))};
  if (settings_.oidc_client_secret.empty()) {
    *request.body += "&client_id=" + encode_component(settings_.oidc_client_id);
  } else {
    request.headers.push_back(basic_credentials(settings_.oidc_client_id, settings_.oidc_client_secret));
  }
  return fetch_json(std::move(request));
}

Result<OidcPerson> OidcClient::finish(std::string_view seed, std::string_view code, std::string_view said_issuer) {
  const std::string& issuer = settings_.oidc_issuer;
  if (!said_issuer.empty() && said_issuer != issuer) return forbidden("Another issuer sent the browser back.");
  const Result<json::value> provider = discover();
  const Result<json::value> tokens = provider ? redeem(*provider, seed, code) : provider;
  const Result<json::value> keys = tokens ? fetch_json({.url = std::string(text_in(*provider, "jwks_uri"))}) : tokens;
  if (!keys) return keys.error();
  Result<json::value> claims =
      verify_id_token(text_in(*tokens, "id_token"), *keys,
                      {issuer, settings_.oidc_client_id, derive_token(seed, "nonce"), clock_.now()});
  if (!claims) return claims.error();

  // Many providers put only the subject in the ID token.
  const std::string_view userinfo = text_in(*provider, "userinfo_endpoint");
  const std::string_view access_token = text_in(*tokens, "access_token");
  if (!userinfo.empty() && !has_control_character(access_token)) {
    const Result<json::value> more =
        fetch_json({.url = std::string(userinfo), .headers = {fmt::format("Authorization: Bearer {}", access_token)}});
    if (!more) return more.error();
    if (text_in(*more, "sub") != text_in(*claims, "sub")) return forbidden("The provider described another user.");
    claims->get_object().insert(more->get_object().begin(), more->get_object().end());
  }
  return OidcPerson{fmt::format("{} {}", issuer, encode_component(text_in(*claims, "sub"))),
                    std::string(text_in(*claims, "email")), std::string(text_in(*claims, "name")),
                    texts_in(*claims, settings_.oidc_groups_claim)};
}

}  // namespace curto
