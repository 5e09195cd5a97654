#include "api/peers/yourls.hpp"

#include <fmt/core.h>

#include <array>

#include "api/link_json.hpp"
#include "api/peers/selection.hpp"
#include "api/peers/yourls_reply.hpp"
#include "base/text.hpp"
#include "http/problem.hpp"
#include "model/url.hpp"
#include "store/link_count_store.hpp"

namespace curto::api::peers {
namespace {

constexpr std::string_view kVersion = "1.10.4";

struct YourlsCall {
  const PeerServices& services;
  const http::Request& request;
  const Parameters& parameters;
  Principal principal;
};

// YOURLS has no 401, 409 or 422.
YourlsReply failure(const Error& error) {
  int status = static_cast<int>(http::problem_json(error).at("status").as_int64());
  if (status == 401) status = 403;
  if (status == 409 || status == 422) status = 400;
  const std::string code = std::to_string(status);
  const std::string message = status == 404 ? "Error: short URL not found" : error.message;
  return {status, {{"message", message}, {"errorCode", code}, {"statusCode", code}}, "", error.retry_after};
}

YourlsReply success(json::object fields, std::string simple = {}) {
  fields["message"] = "success";
  fields["statusCode"] = "200";
  return {200, std::move(fields), std::move(simple)};
}

// A client that is pointed at a custom domain works on that one.
std::string_view own_domain(const YourlsCall& call) {
  return call.services.core.domains.is_own_host(call.request.host) ? call.request.host : "";
}

Result<json::array> describe(const YourlsCall& call, std::span<const Link> links) {
  const auto clicks = call.services.core.statistics.totals(call.principal.workspace, ids_of(links));
  if (!clicks) return clicks.error();
  json::array described;
  for (const Link& link : links) {
    described.push_back({{"shorturl", call.services.core.formatter.short_url(link.name)},
                         {"url", link.settings.destination},
                         {"title", link.settings.title},
                         {"timestamp", format_seconds(link.created_at, ' ')},
                         {"ip", ""},
                         {"clicks", link.imported_clicks + (*clicks)[described.size()]}});
  }
  return described;
}

std::string_view error_code(const YourlsCall& call, const Error& error) {
  if (error.field == "custom_alias") return "error:keyword";
  if (error.field != "long_url") return error.kind == ErrorKind::unavailable ? "error:db" : "error:refused";
  const Result<Url> url = parse_url(call.parameters.text("url"));
  return url && call.services.core.domains.find(url->host.text) ? "error:noloop" : "error:nourl";
}

Result<YourlsReply> shorten(const YourlsCall& call) {
  const auto given = [&](std::string_view name) {
    return call.parameters.text(name).empty() ? std::nullopt : std::optional<std::string>(call.parameters.text(name));
  };
  const Result<CreatedLink> created = call.services.core.creator.create_and_wait(
      call.principal, {.input = {.destination = given("url"), .alias = given("keyword"), .title = given("title")},
                       .domain = std::string(own_domain(call)),
                       .reuse_existing = true});
  if (!created) {
    YourlsReply reply = failure(created.error());
    reply.fields["status"] = "fail";
    reply.fields["code"] = error_code(call, created.error());
    return reply;
  }

  const Link& link = created->link;
  const bool is_new = created->is_new;
  json::object url{{"keyword", link.name.code},
                   {"url", link.settings.destination},
                   {"title", link.settings.title},
                   {"date", format_seconds(link.created_at, ' ')},
                   {"ip", ""}};
  if (!is_new) {
    const Result<json::array> described = describe(call, {&link, 1});
    if (!described) return described.error();
    url["clicks"] = described->front().at("clicks");
  }
  // To YOURLS, a URL that was shortened before is an error that carries the link.
  const std::string short_url = call.services.core.formatter.short_url(link.name);
  return YourlsReply{
      is_new ? 200 : 400,
      {{"status", is_new ? "success" : "fail"},
       {"code", is_new ? "" : "error:url"},
       {"message", link.settings.destination + (is_new ? " added to database" : " already exists in database")},
       {"errorCode", is_new ? "" : "400"},
       {"statusCode", is_new ? "200" : "400"},
       {"url", std::move(url)},
       {"title", link.settings.title},
       {"shorturl", short_url}},
      short_url};
}

// By its code, or by its whole short URL.
Result<Link> asked_link(const YourlsCall& call) {
  const Services& core = call.services.core;
  std::string_view text = trim(call.parameters.text("shorturl"));
  std::string_view host = own_domain(call);
  std::string code(text);
  if (text.starts_with("http://") || text.starts_with("https://")) {
    text.remove_prefix(text.find("//") + 2);
    host = text.substr(0, text.find('/'));
    const std::string_view path = text.substr(host.size(), text.find_first_of("?#") - host.size());
    code = path.empty() ? "" : percent_decode(core.url.strip_base(path).substr(1));
  }
  const std::optional<DomainId> domain = core.domains.find(host);
  return domain ? core.finder.get(call.principal, to_link_name(*domain, code)) : no_such_link();
}

Result<YourlsReply> expand(const YourlsCall& call) {
  const Result<Link> link = asked_link(call);
  if (!link) return link.error();
  return success({{"keyword", link->name.code},
                  {"shorturl", call.services.core.formatter.short_url(link->name)},
                  {"longurl", link->settings.destination},
                  {"title", link->settings.title}},
                 link->settings.destination);
}

Result<YourlsReply> totals(const YourlsCall& call, std::string_view name) {
  const Result<std::int64_t> links = call.services.primary.fetch(
      [&](Connection& connection) { return link_count_store::links_in(connection, call.principal.workspace); });
  if (!links) return links.error();
  const Result<Report> report = call.services.core.statistics.report({.scope = {call.principal.workspace}});
  if (!report) return report.error();
  json::object fields;
  fields[name] = json::object{{"total_links", *links}, {"total_clicks", report->totals.clicks}};
  return success(std::move(fields));
}

Result<std::vector<Link>> filtered_links(const YourlsCall& call, std::int64_t start, std::int64_t limit) {
  const std::string_view filter = call.parameters.text("filter");
  if (filter == "rand" || filter == "random") return select_at_random(call.services, call.principal, limit);
  Selection selection{.fewest_clicks_first = filter == "bottom", .offset = start, .count = limit};
  if (filter != "bottom" && filter != "last") selection.list.order = LinkOrder::clicks;
  Result<Selected> selected = select_links(call.services, call.principal, selection);
  if (!selected) return selected.error();
  return std::move(selected->links);
}

Result<YourlsReply> stats(const YourlsCall& call) {
  const Result<std::int64_t> limit = call.parameters.integer("limit", 0, 0);
  const Result<std::int64_t> start = call.parameters.integer("start", 0, 0);
  if (!limit || !start) return limit ? start.error() : limit.error();
  Result<YourlsReply> reply = totals(call, "stats");
  if (!reply) return reply;
  const Result<std::vector<Link>> found = filtered_links(call, *start, *limit);
  const Result<json::array> described = found ? describe(call, *found) : found.error();
  if (!described) return described.error();
  json::object links;
  for (const json::value& link : *described) links.emplace(fmt::format("link_{}", links.size() + 1), link);
  if (!links.empty()) reply->fields["links"] = std::move(links);
  return reply;
}

Result<YourlsReply> link_stats(const YourlsCall& call) {
  // The npm clients send this action where they mean `stats`.
  if (call.parameters.text("shorturl").empty() && !call.parameters.text("filter").empty()) return stats(call);
  const Result<Link> link = asked_link(call);
  const Result<json::array> described = link ? describe(call, {&*link, 1}) : link.error();
  if (!described) return described.error();
  json::object fields;
  fields["link"] = described->front();
  return success(std::move(fields));
}

Result<YourlsReply> version(const YourlsCall& call) {
  json::object fields;
  fields["version"] = kVersion;
  if (call.parameters.flag("db")) fields["db_version"] = "curto " CURTO_VERSION;
  return success(std::move(fields), std::string(kVersion));
}

struct Action {
  std::string_view name;
  Role role;
  Result<YourlsReply> (*run)(const YourlsCall&);
};

constexpr auto kActions = std::to_array<Action>({
    {"shorturl", Role::editor, shorten},
    {"expand", Role::viewer, expand},
    {"url-stats", Role::viewer, link_stats},
    {"stats", Role::viewer, stats},
    {"db-stats", Role::viewer, [](const YourlsCall& call) { return totals(call, "db-stats"); }},
    {"version", Role::viewer, version},
});

Result<Principal> identify(const PeerServices& services, const Call& call, const Parameters& parameters) {
  if (!parameters.text("timestamp").empty() && !parameters.text("signature").empty()) {
    return unauthenticated(
        "A time-limited signature cannot be checked, because only hashes of keys are kept. "
        "Send the API key itself as signature, without a timestamp.");
  }
  const std::string_view key = parameters.text(parameters.text("signature").empty() ? "password" : "signature");
  if (key.empty()) return unauthenticated("Please log in");
  Result<Principal> principal = authenticate(services, call, key);
  if (principal || principal.error().kind != ErrorKind::unauthenticated) return principal;
  return unauthenticated("Invalid username or password. Send an API key as signature, or as password.");
}

Result<YourlsReply> act(const PeerServices& services, const Call& call, const Parameters& parameters) {
  if (const Status named = check_callback(parameters); !named) return named.error();
  const Result<Principal> principal = identify(services, call, parameters);
  if (!principal) return principal.error();
  const auto* const action = std::ranges::find(kActions, parameters.text("action"), &Action::name);
  if (action == kActions.end()) return invalid("action", "Unknown or missing \"action\" parameter");
  if (const Status allowed = need_role(*principal, action->role); !allowed) return allowed.error();
  return action->run({services, call.request, parameters, *principal});
}

Result<http::Response> answer(const PeerServices& services, const Call& call) {
  const Result<Parameters> parameters =
      Parameters::parse(call.request.query, call.request.header("content-type"), call.body);
  if (!parameters) return to_response(failure(parameters.error()), {});
  const Result<YourlsReply> reply = act(services, call, *parameters);
  return to_response(reply ? *reply : failure(reply.error()), *parameters);
}

}  // namespace

void add_yourls_endpoints(Endpoints& endpoints, const PeerServices& services) {
  for (const http::Method method : {http::Method::get, http::Method::post}) {
    endpoints.push_back({.method = method,
                         .path = "/yourls-api.php",
                         .handler = Handler(std::bind_front(answer, std::cref(services))),
                         .access = Access::anyone,
                         .ignores_unknown_query = true,
                         .own_body_limit = kMaxPeerBodyBytes});
  }
}

}  // namespace curto::api::peers
