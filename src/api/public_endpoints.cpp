#include "api/public_endpoints.hpp"

#include "api/json.hpp"

namespace curto::api {
namespace {

Error turned_off() { return not_found("Public shortening is turned off here."); }

Answer give_challenge(PublicShortener* shortener, const Call& call) {
  Result<std::string> challenge = shortener == nullptr ? turned_off() : shortener->challenge(call.request.client);
  if (!challenge) return challenge.error();
  return http::make_response(200, "application/json", std::move(*challenge));
}

void shorten(PublicShortener* shortener, const LinkFormatter& formatter, const Call& call, Reply reply) {
  if (shortener == nullptr) return reply(turned_off());
  Fields fields(parse_json(call.body));
  std::string destination = fields.required("long_url");
  const std::optional<std::string> answer = fields.text("altcha");
  if (const Status read = fields.finish(); !read) return reply(read.error());
  if (!answer)
    return reply(invalid("altcha", "altcha is required: the answer to a challenge of /v1/public/challenge."));

  shortener->shorten(call.principal, std::move(destination), *answer,
                     [&formatter, reply = std::move(reply)](const std::vector<Result<CreatedLink>>& results) {
                       if (!results.front()) return reply(results.front().error());
                       const Link& link = results.front()->link;
                       reply(json_response(201, {{"short_url", formatter.short_url(link.name)},
                                                 {"code", link.name.code},
                                                 {"long_url", link.settings.destination}}));
                     });
}

}  // namespace

void add_public_endpoints(Endpoints& endpoints, PublicShortener* shortener, const LinkFormatter& formatter) {
  const Handler challenge = std::bind_front(give_challenge, shortener);
  const LateHandler create = std::bind_front(shorten, shortener, std::cref(formatter));
  endpoints.push_back({http::Method::get, "/v1/public/challenge", {}, {}, challenge, Access::guest});
  endpoints.push_back({http::Method::post, "/v1/public/links", {}, {}, create, Access::guest});
}

}  // namespace curto::api
