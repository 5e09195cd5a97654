#include "api/statistics_endpoints.hpp"

#include <algorithm>

#include "api/link_json.hpp"
#include "api/statistics_formats.hpp"
#include "api/stream.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

constexpr std::array<std::string_view, 2> kSeriesNames{"clicks", "uniques"};

// What every call here is asked about.
struct Question {
  Scope scope;
  Period period;
  std::int64_t imported_clicks = 0;
};

Result<Question> read_question(const Services& services, const Call& call) {
  const auto from = call.query.time("from");
  if (!from) return from.error();
  const auto to = call.query.time("to");
  if (!to) return to.error();
  if (call.parameters.empty()) return Question{{call.principal.workspace}, {*from, *to}};

  const Result<Link> link = find_named_link(services, call);
  if (!link) return link.error();
  return Question{{link->workspace, link->id}, {*from, *to}, link->imported_clicks};
}

Answer report(const Services& services, const Call& call, const Question& question) {
  const auto interval = call.query.choice<Interval>("interval", kIntervalNames);
  if (!interval) return interval.error();
  const auto with_uniques = call.query.choice<bool>("series", kSeriesNames);
  if (!with_uniques) return with_uniques.error();
  ReportQuery query{question.scope, question.period};
  query.interval = interval->value_or(query.interval);
  query.series_uniques = with_uniques->value_or(false);
  if (!call.query.text("tz").empty()) query.zone = call.query.text("tz");

  const Result<Report> answer = services.statistics.report(query);
  if (!answer) return answer.error();
  json::object body = report_json(*answer);
  if (question.scope.link) {
    body["variants"] = variants_json(*answer);
    body["imported_clicks"] = question.imported_clicks;
  }
  return json_response(200, std::move(body));
}

Result<Totals> add_up(const Services& services, const Call& call, const Question& question) {
  const std::string_view tag = trim(call.query.text("tag"));
  const std::string_view domain_name = call.query.text("domain");
  if (tag.empty() == domain_name.empty()) return invalid("tag", "Give either tag or domain.");
  if (tag.empty()) {
    const std::optional<DomainId> domain = services.domains.find(domain_name);
    // Another workspace's domain and one that is not known give the same answer.
    if (!domain) return services.statistics.sum_of_links(question.scope.workspace, {}, question.period);
    return services.statistics.sum_of_domain(question.scope.workspace, *domain, question.period);
  }
  const Result<std::vector<LinkId>> links = services.finder.tagged(call.principal, tag);
  if (!links) return links.error();
  return services.statistics.sum_of_links(question.scope.workspace, *links, question.period);
}

Answer totals(const Services& services, const Call& call, const Question& question) {
  const Result<Totals> answer = add_up(services, call, question);
  if (!answer) return answer.error();
  return json_response(200, totals_json(*answer));
}

constexpr std::size_t kSpareLeaders = 5;
constexpr std::size_t kMostLeaders = 2000;

Answer top_links(const Services& services, const Call& call, const Question& question) {
  const Result<std::int64_t> limit = call.query.integer("limit", 10, 1, 100);
  if (!limit) return limit.error();
  Result<TopLinks> top = TopLinks{};
  Result<std::vector<Link>> links = std::vector<Link>{};
  // Deleted links keep their clicks, so others have to stand in for them.
  for (std::size_t asked = *limit + kSpareLeaders;; asked *= 4) {
    top = services.statistics.top_links(question.scope.workspace, question.period, asked);
    if (!top) return top.error();
    std::vector<LinkId> ids(top->links.size());
    std::ranges::transform(top->links, ids.begin(), &LinkClicks::link);
    links = services.finder.by_id(call.principal, ids);
    if (!links) return links.error();
    if (std::ssize(*links) >= *limit || ids.size() < asked || asked >= kMostLeaders) break;
  }

  json::object body = coverage_json(top->coverage);
  json::array& items = body["items"].emplace_array();
  for (const Link& link : std::span(*links).first(std::min(*limit, std::ssize(*links)))) {
    json::object item = link_json(services, link, std::nullopt);
    item["clicks"] = std::ranges::find(top->links, link.id, &LinkClicks::link)->clicks;
    items.push_back(std::move(item));
  }
  return json_response(200, std::move(body));
}

Answer raw_clicks(const Services& services, const Call& call, const Question& question) {
  Result<RawClicks> clicks = services.statistics.raw_clicks(question.scope, question.period);
  if (!clicks) return clicks.error();
  http::Response response = http::make_response(200, "text/csv; charset=utf-8", "");
  response.add_header("Content-Disposition", "attachment; filename=\"clicks.csv\"");
  stream_from(response, services.pool, ClickCsv(services, call.principal, std::move(*clicks)));
  return response;
}

}  // namespace

void add_statistics_endpoints(Endpoints& endpoints, const Services& services) {
  const auto add = [&](std::string_view path, std::vector<std::string_view> query, auto* answer) {
    query.insert(query.end(), {"from", "to"});
    const Handler handler = [&services, answer](const Call& call) {
      const Result<Question> question = read_question(services, call);
      return question ? answer(services, call, *question) : question.error();
    };
    endpoints.push_back({http::Method::get, path, Role::viewer, std::move(query), handler});
  };
  add("/v1/stats", {"interval", "tz", "series"}, report);
  add("/v1/stats/totals", {"tag", "domain"}, totals);
  add("/v1/stats/top", {"limit"}, top_links);
  add("/v1/stats/clicks", {}, raw_clicks);
  add("/v1/links/{code}/stats", {"domain", "interval", "tz", "series"}, report);
  add("/v1/links/{code}/stats/clicks", {"domain"}, raw_clicks);
}

}  // namespace curto::api
