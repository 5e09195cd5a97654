#include "api/cdn_endpoints.hpp"

#include "accounts/tokens.hpp"
#include "api/caller.hpp"
#include "api/json.hpp"
#include "base/crypto.hpp"
#include "base/json_values.hpp"
#include "base/log.hpp"

namespace curto::api {
namespace {

constexpr std::size_t kMaxBatchBytes = 16 * std::size_t{1024} * 1024;

Status check_token(const http::Request& request, std::string_view token) {
  const Result<Caller> caller = read_caller(request, Access::install, /*takes_logins=*/false);
  if (caller && !token.empty() && same_secret(sha256(caller->key), sha256(token))) return {};
  return unauthenticated("This call needs the setting cdn.log_token, as the header Authorization: Bearer TOKEN.");
}

Answer take_logs(EdgeClicks& clicks, const Call& call) {
  const Result<EdgeClicks::Receipt> receipt = clicks.count(call.body);
  if (!receipt) return receipt.error();
  const std::string fault = receipt->fault ? receipt->fault->message : "";
  // A CDN shows nobody the reply.
  static log::Throttle throttle;
  if (receipt->fault && throttle.due()) {
    log::warning("Passed over {} of a batch's {} lines from the CDN. {}", receipt->unreadable, receipt->lines, fault);
  }
  return json_response(200, json::object{{"lines", receipt->lines},
                                         {"clicks", receipt->clicks},
                                         {"unreadable", receipt->unreadable},
                                         {"problem", text_or_null(fault)}});
}

}  // namespace

void add_cdn_endpoints(Endpoints& endpoints, const CdnSettings& settings, EdgeClicks* clicks) {
  endpoints.push_back(
      {.method = http::Method::post,
       .path = "/v1/cdn/logs",
       .handler = Handler([clicks](const Call& call) { return take_logs(*clicks, call); }),
       .access = Access::anyone,
       .ignores_unknown_query = true,
       .own_check = [&settings](const http::Request& request) { return check_token(request, settings.cdn_log_token); },
       .own_body_limit = kMaxBatchBytes});
  if (clicks == nullptr || settings.cdn != CdnProvider::fastly || settings.cdn_id.empty()) return;
  // Fastly sends no log to a host until that has named the service here.
  const std::string proof = to_hex(sha256(settings.cdn_id)) + "\n";
  endpoints.push_back({.method = http::Method::get,
                       .path = "/.well-known/fastly/logging/challenge",
                       .handler = InstantHandler([proof] { return http::make_response(200, "text/plain", proof); })});
}

}  // namespace curto::api
