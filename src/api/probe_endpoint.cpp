#include "api/probe_endpoint.hpp"

#include <fmt/core.h>

#include "api/json.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "model/destination.hpp"
#include "store/change_feed.hpp"

namespace curto::api {
namespace {

// Only those that the doctor names, since a proxy may add secrets of its own. Repeated ones are joined.
json::object headers_json(const http::Request& request) {
  json::object shown;
  for (const std::string_view wanted : split_list(request.header("x-probe-headers"), ',')) {
    std::string joined;
    for (const auto& [name, value] : request.headers) {
      if (equals_ignoring_case(name, wanted)) joined.append(joined.empty() ? "" : ", ").append(value);
    }
    if (is_utf8(wanted) && is_utf8(joined)) shown[wanted] = joined;
  }
  return shown;
}

Answer probe(Database& database, const Call& call) {
  const Result<std::string> token = database.fetch(probe_token);
  if (!token) return token.error();
  if (sha256(call.request.header("x-probe-token")) != sha256(*token)) {
    return forbidden("This call is for `curto doctor`, run on this server's own store.");
  }
  http::Response response = json_response(200, json::object{{"client", call.request.client.to_string()},
                                                            {"from_trusted_proxy", call.request.from_trusted_proxy},
                                                            {"headers", headers_json(call.request)}});
  if (!call.query.text("pad").empty()) response.add_header("X-Padding", std::string(kMaxDestinationBytes, 'x'));
  return response;
}

}  // namespace

std::string probe_token(Connection& connection) {
  return to_hex(sha256(fmt::format("probe {}", change_feed::head(connection).history)));
}

void add_probe_endpoint(Endpoints& endpoints, Database& database) {
  endpoints.push_back({.method = http::Method::get,
                       .path = "/health/probe",
                       .query = {"pad"},
                       .handler = with(database, probe),
                       .access = Access::anyone});
}

}  // namespace curto::api
