#include "api/moderation/link_verdict_endpoints.hpp"

#include "api/link_json.hpp"

namespace curto::api {
namespace {

// It reads any fields of its own, and must finish them before it acts.
using Decision = std::function<Result<Link>(const Principal&, const LinkName&, std::string_view reason, Fields&)>;

Answer decide(const Services& services, const Decision& decision, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  if (!name) return name.error();
  Fields fields(parse_json(call.body));
  const std::string reason = fields.text("reason").value_or("");
  const Result<Link> link = decision(call.principal, *name, reason, fields);
  if (!link) return link.error();
  return json_response(200, links_json(services, {&*link, 1}).front());
}

Decision with_reason_alone(Moderator& moderator, decltype(&Moderator::take_down) act) {
  return [&moderator, act](const Principal& principal, const LinkName& name, std::string_view reason, Fields& fields) {
    const Status read = fields.finish();
    return read ? (moderator.*act)(principal, name, reason) : read.error();
  };
}

Result<Link> flag(Moderator& moderator, const Principal& principal, const LinkName& name, std::string_view reason,
                  Fields& fields) {
  const std::optional<Threat> threat = parse_threat(fields.text("threat").value_or("other"));
  if (const Status read = fields.finish(); !read) return read.error();
  if (!threat) return invalid("threat", "threat must be phishing, malware, unwanted_software, spam or other.");
  return moderator.flag(principal, name, *threat, reason);
}

}  // namespace

void add_link_verdict_endpoints(Endpoints& endpoints, const Services& services, Moderator& moderator) {
  const auto add = [&](std::string_view path, Decision decision) {
    const Handler handler = std::bind_front(decide, std::cref(services), std::move(decision));
    endpoints.push_back({http::Method::post, path, Role::operator_, {"domain"}, handler, Access::install});
  };
  add("/v1/links/{code}/takedown", with_reason_alone(moderator, &Moderator::take_down));
  add("/v1/links/{code}/restore", with_reason_alone(moderator, &Moderator::restore));
  add("/v1/links/{code}/flag", std::bind_front(flag, std::ref(moderator)));
  add("/v1/links/{code}/clear", with_reason_alone(moderator, &Moderator::clear));
}

}  // namespace curto::api
