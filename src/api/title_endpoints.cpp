#include "api/title_endpoints.hpp"

#include "api/call_limiter.hpp"
#include "api/json.hpp"
#include "base/json_values.hpp"

namespace curto::api {
namespace {

Status start_fetch(TitleFetcher& titles, CallLimiter& limiter, const Call& call, const Reply& reply) {
  Fields fields(parse_json(call.body));
  const std::string url = fields.required("long_url");
  if (Status read = fields.finish(); !read) return read;
  if (Status admitted = limiter.admit(call.principal.workspace, call.request.received); !admitted) return admitted;
  return titles.fetch(url, [reply](const FetchedTitle& fetched) {
    reply(json_response(
        200, json::object{{"title", text_or_null(fetched.title)}, {"problem", text_or_null(fetched.problem)}}));
  });
}

}  // namespace

void add_title_endpoints(Endpoints& endpoints, TitleFetcher& titles) {
  LateHandler fetch = [&titles, limiter = std::make_shared<CallLimiter>()](const Call& call, const Reply& reply) {
    if (const Status started = start_fetch(titles, *limiter, call, reply); !started) reply(started.error());
  };
  endpoints.push_back({http::Method::post, "/v1/titles", Role::editor, {}, std::move(fetch)});
}

}  // namespace curto::api
