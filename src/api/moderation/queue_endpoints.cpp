#include "api/moderation/queue_endpoints.hpp"

#include <fmt/core.h>

#include "accounts/account_json.hpp"
#include "api/link_json.hpp"
#include "base/json_values.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

json::object case_json(const Services& services, const Case& found) {
  const Link& link = found.link;
  json::array reports;
  for (const auto& [threat, comment, at] : found.reports) {
    reports.push_back({{"threat", to_string(threat)}, {"comment", comment}, {"at", format_time(at)}});
  }
  const bool warns = link.warning && link.warning->holds_at(services.clock.now());
  const bool was_swept = link.takedown && link.takedown->sweep != 0;
  return {{"link", links_json(services, {&link, 1}).front()},
          {"workspace", to_json(found.workspace)},
          {"creator", or_null(found.creator)},
          {"since", time_or_null(found.since)},
          {"report_count", found.report_count},
          {"reports", std::move(reports)},
          {"warning_detail", warns ? text_or_null(link.warning->detail) : nullptr},
          {"sweep_id", was_swept ? json::value(link.takedown->sweep) : nullptr}};
}

Result<std::optional<CasePlace>> read_cursor(std::string_view text) {
  if (text.empty()) return std::optional<CasePlace>();
  const std::optional<std::int64_t> since = parse_integer(take_until(text, '.'));
  const std::optional<LinkId> link = parse_integer(text);
  if (!since || !link) return invalid("cursor", "cursor must be the next_cursor of an earlier page.");
  return std::optional(CasePlace{from_millis(*since), *link});
}

Answer list(const Services& services, CaseFinder& cases, CaseState state, const Call& call) {
  const Result<std::int64_t> limit = call.query.integer("limit", 50, 1, 200);
  if (!limit) return limit.error();
  const Result<std::optional<CasePlace>> after = read_cursor(call.query.text("cursor"));
  const Result<CasePage> page = after ? cases.list(state, *after, *limit) : after.error();
  if (!page) return page.error();
  json::array items;
  for (const Case& found : page->cases) items.push_back(case_json(services, found));
  const std::optional<CasePlace>& next = page->next;
  return page_response(std::move(items), next ? fmt::format("{}.{}", to_millis(next->since), next->link) : "");
}

Answer find(const Services& services, CaseFinder& cases, const Call& call) {
  if (call.query.text("link").empty()) return invalid("link", "link is required: a short URL, or a code.");
  const Result<Case> found = cases.find(call.query.text("link"));
  if (!found) return found.error();
  return json_response(200, case_json(services, *found));
}

}  // namespace

void add_queue_endpoints(Endpoints& endpoints, const Services& services, CaseFinder& cases) {
  const auto add = [&](std::string_view path, std::vector<std::string_view> query, Handler handler) {
    endpoints.push_back(
        {http::Method::get, path, Role::operator_, std::move(query), std::move(handler), Access::install});
  };
  const auto listing = [&](CaseState state) {
    return std::bind_front(list, std::cref(services), std::ref(cases), state);
  };
  add("/v1/moderation/queue", {"limit", "cursor"}, listing(CaseState::open));
  add("/v1/moderation/takedowns", {"limit", "cursor"}, listing(CaseState::taken_down));
  add("/v1/moderation/case", {"link"}, std::bind_front(find, std::cref(services), std::ref(cases)));
}

}  // namespace curto::api
