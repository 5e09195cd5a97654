#include "api/peers/shlink.hpp"

#include <array>
#include <boost/json/serialize.hpp>

#include "api/peers/shlink_call.hpp"
#include "base/text.hpp"
#include "http/problem.hpp"
#include "http/status.hpp"

namespace curto::api::peers {
namespace shlink {
namespace {

using http::Method;

constexpr std::string_view kShlinkVersion = "5.1.0";

struct Route {
  Method method;
  // A star stands for the subject, which may hold slashes. The first route that fits wins.
  std::string_view path;
  Role role;
  // Null for what curto does not do.
  JsonAnswer (*run)(const ShlinkCall&);
  // What the type of its 404 starts with.
  std::string_view thing;
};

constexpr auto kRoutes = std::to_array<Route>({
    {Method::get, "short-urls", Role::viewer, list_links},
    {Method::post, "short-urls", Role::editor, add_link},
    {Method::get, "short-urls/shorten", Role::editor, shorten},
    {Method::get, "short-urls/*/visits", Role::viewer, link_visits, "short-url-"},
    {Method::delete_, "short-urls/*/visits", Role::editor, nullptr},
    {Method::get, "short-urls/*/redirect-rules", Role::viewer, get_rules, "short-url-"},
    {Method::post, "short-urls/*/redirect-rules", Role::editor, set_rules, "short-url-"},
    {Method::get, "short-urls/*", Role::viewer, get_link, "short-url-"},
    {Method::patch, "short-urls/*", Role::editor, edit_link, "short-url-"},
    {Method::delete_, "short-urls/*", Role::editor, delete_link, "short-url-"},
    {Method::get, "visits", Role::viewer, visits_overview},
    {Method::get, "visits/non-orphan", Role::viewer, all_visits},
    {Method::get, "visits/orphan", Role::viewer, orphan_visits},
    {Method::delete_, "visits/orphan", Role::editor,
     [](const ShlinkCall& /*call*/) { return JsonAnswer(wrap("deletedVisits", 0)); }},
    {Method::get, "tags", Role::viewer, list_tags},
    {Method::put, "tags", Role::editor, rename_tag, "tag-"},
    {Method::delete_, "tags", Role::editor, delete_tags, "tag-"},
    {Method::get, "tags/stats", Role::viewer, tag_stats},
    {Method::get, "tags/*/visits", Role::viewer, tag_visits, "tag-"},
    {Method::get, "domains", Role::viewer, list_domains},
    {Method::patch, "domains/redirects", Role::owner, edit_domain, "domain-"},
    {Method::get, "domains/*/visits", Role::viewer, domain_visits, "domain-"},
    {Method::get, "mercure-info", Role::viewer, nullptr},
});

// curto's names for the fields, and Shlink's.
constexpr auto kFieldNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"long_url", "longUrl"},
    {"custom_alias", "customSlug"},
    {"starts_at", "validSince"},
    {"expires_at", "validUntil"},
    {"max_clicks", "maxVisits"},
    {"rules", "redirectRules"},
    {"root_url", "baseUrlRedirect"},
    {"not_found_url", "invalidShortUrlRedirect"},
    {"q", "searchTerm"},
});

// The subject, as it was sent, if the path fits.
std::optional<std::string_view> match(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == path ? std::optional<std::string_view>("") : std::nullopt;
  const bool fits = path.size() >= pattern.size() && path.starts_with(pattern.substr(0, star)) &&
                    path.ends_with(pattern.substr(star + 1));
  return fits ? std::optional(path.substr(star, path.size() - pattern.size() + 1)) : std::nullopt;
}

// Without a `type`, Shlink has no such error.
http::Response problem(int status, std::string_view type, std::string_view detail, json::object more = {}) {
  more["type"] = type.empty() ? "about:blank" : "https://shlink.io/api/error/" + std::string(type);
  more["title"] = http::reason_phrase(status);
  more["status"] = status;
  more["detail"] = detail;
  return http::make_response(status, "application/problem+json", json::serialize(more));
}

http::Response refusal(const Error& error, const Route& route) {
  const bool on_tags = route.thing == "tag-";
  switch (error.kind) {
    case ErrorKind::unauthenticated:
      return problem(401, "invalid-api-key", error.message);
    case ErrorKind::not_found:
      return problem(404, std::string(route.thing) + "not-found", error.message);
    case ErrorKind::forbidden:
      return problem(403, on_tags ? "forbidden-tag-operation" : "", error.message);
    case ErrorKind::conflict:
      if (error.field == "custom_alias") return problem(400, "non-unique-slug", error.message);
      return problem(409, on_tags ? "tag-conflict" : "", error.message);
    case ErrorKind::malformed:
    case ErrorKind::invalid: {
      const auto* const renamed =
          std::ranges::find(kFieldNames, error.field, [](const auto& row) { return row.first; });
      json::object more;
      json::array& elements = more["invalidElements"].emplace_array();
      if (!error.field.empty()) elements.emplace_back(renamed == kFieldNames.end() ? error.field : renamed->second);
      return problem(400, "invalid-data", error.message, std::move(more));
    }
    default:
      return http::problem(error);
  }
}

Result<http::Response> run(PeerServices& services, const Call& call, const Route& route, std::string_view subject) {
  Result<Parameters> query = Parameters::parse(call.request.query);
  if (!query) return query.error();
  std::string_view key = call.request.header("x-api-key");
  if (key.empty() && route.run == shorten) key = query->text("apiKey");
  if (key.empty())
    return problem(401, "missing-authentication", "This call needs an API key, as the header X-Api-Key.");
  Result<Principal> principal = authenticate(services, call, key);
  if (const Status allowed = principal ? need_role(*principal, route.role) : principal.error(); !allowed) {
    return allowed.error();
  }
  if (route.path == "mercure-info") return problem(501, "mercure-not-configured", "This service has no Mercure hub.");
  if (route.run == nullptr) return problem(501, "", "This service cannot delete the visits of one link.");

  const bool has_body = route.method != Method::get && route.method != Method::delete_;
  Result<json::value> body = has_body ? parse_json(call.body) : json::value();
  if (!body) return body.error();
  std::string decoded = percent_decode(subject);
  if (!is_utf8(decoded) || has_control_character(decoded)) return not_found("There is nothing of that name.");
  const JsonAnswer answer =
      route.run({services, std::move(*principal), std::move(*query), std::move(*body), std::move(decoded)});
  if (!answer) return answer.error();
  if (answer->is_null()) return http::Response{.status = 204};
  if (answer->is_string()) return http::make_response(200, "text/plain", std::string(answer->get_string().subview()));
  return json_response(200, *answer);
}

http::Response health(const PeerServices& services) {
  const Status read = services.primary.read([](Connection& connection) { connection.query_integer("SELECT 1"); });
  return json_response(read ? 200 : 503, json::object{{"status", read ? "pass" : "fail"}, {"version", kShlinkVersion}});
}

http::Response preflight() {
  http::Response response{.status = 204};
  response.add_header("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
      .add_header("Access-Control-Allow-Headers", "X-Api-Key, Content-Type, X-Request-Id")
      .add_header("Access-Control-Max-Age", "3600");
  return response;
}

http::Response answer(PeerServices& services, const Call& call) {
  if (call.request.method == Method::options) return preflight();
  std::string_view path = call.parameters.front().second;
  if (path.starts_with("v1/") || path.starts_with("v2/") || path.starts_with("v3/")) path.remove_prefix(3);
  if (path == "health") return health(services);
  for (const Route& route : kRoutes) {
    const std::optional<std::string_view> subject = match(route.path, path);
    if (!subject || !http::serves(route.method, call.request.method)) continue;
    Result<http::Response> response = run(services, call, route, *subject);
    return response ? std::move(*response) : refusal(response.error(), route);
  }
  return problem(404, "not-found", "There is no such call.");
}

}  // namespace

Result<Paging> Paging::read(const Parameters& query, std::int64_t usual_size) {
  const Result<std::int64_t> page = query.integer("page", 1, 1);
  const Result<std::int64_t> size = query.integer("itemsPerPage", usual_size, -1);
  if (!page || !size) return page ? size.error() : page.error();
  return Paging{*size < 0 ? 1 : *page, *size == 0 ? usual_size : *size};
}

json::object Paging::describe(json::array data, std::int64_t total, bool is_total_exact) const {
  json::object pagination{{"currentPage", page},
                          {"pagesCount", std::max<std::int64_t>(1, (total + count() - 1) / count())},
                          {"itemsPerPage", size < 0 ? total : size},
                          {"itemsInCurrentPage", data.size()},
                          {"totalItems", total}};
  if (!is_total_exact) pagination["totalItemsIsLowerBound"] = true;
  json::object described;
  described["data"] = std::move(data);
  described["pagination"] = std::move(pagination);
  return described;
}

Result<Period> read_period(const Parameters& query) {
  const Result<std::optional<Time>> from = query.time("startDate");
  const Result<std::optional<Time>> to = query.time("endDate");
  if (!from || !to) return from ? to.error() : from.error();
  Period period{*from, *to};
  if (period.to) period.to = std::chrono::floor<std::chrono::seconds>(*period.to) + std::chrono::seconds(1);
  return period;
}

std::optional<DomainId> domain_filter(const ShlinkCall& call, std::string_view name) {
  if (name.empty()) return std::nullopt;
  return name == "DEFAULT" ? kDefaultDomain : call.services.core.domains.find(name).value_or(-1);
}

}  // namespace shlink

void add_shlink_endpoints(Endpoints& endpoints, PeerServices& services) {
  using http::Method;
  const Handler handler = [&services](const Call& call) {
    http::Response response = shlink::answer(services, call);
    response.add_header("Access-Control-Allow-Origin", "*");
    return response;
  };
  for (const Method method :
       {Method::get, Method::post, Method::put, Method::patch, Method::delete_, Method::options}) {
    endpoints.push_back({.method = method,
                         .path = "/rest/{*}",
                         .handler = handler,
                         .access = Access::anyone,
                         .ignores_unknown_query = true,
                         .own_body_limit = kMaxPeerBodyBytes});
  }
}

}  // namespace curto::api::peers
