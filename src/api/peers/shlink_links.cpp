#include <algorithm>

#include "api/link_json.hpp"
#include "api/peers/selection.hpp"
#include "api/peers/shlink_call.hpp"
#include "base/json_values.hpp"
#include "base/text.hpp"

namespace curto::api::peers::shlink {
namespace {

constexpr std::int64_t kLinksInAPage = 10;

json::value date_or_null(const std::optional<Time>& time) { return time ? json::value(format_date(*time)) : nullptr; }

json::object describe(const Services& core, const Link& link, const GroupTotals& visits) {
  const LinkSettings& settings = link.settings;
  const json::object meta{{"validSince", date_or_null(settings.starts_at)},
                          {"validUntil", date_or_null(settings.expires_at)},
                          {"maxVisits", settings.max_clicks ? json::value(*settings.max_clicks) : nullptr}};
  return json::object{
      {"shortUrl", core.formatter.short_url(link.name)},
      {"shortCode", link.name.code},
      {"domain", text_or_null(link.name.domain == kDefaultDomain ? "" : core.domains.name_of(link.name.domain))},
      {"longUrl", settings.destination},
      {"title", text_or_null(settings.title)},
      {"dateCreated", format_date(link.created_at)},
      {"tags", json::array(settings.tags.begin(), settings.tags.end())},
      {"meta", meta},
      {"crawlable", false},
      {"forwardQuery", settings.forward_query},
      {"hasRedirectRules", !settings.rules.empty()},
      {"visitsSummary", visits_summary(link.imported_clicks + visits.clicks, visits.bots)}};
}

Result<json::array> describe_all(const ShlinkCall& call, std::span<const Link> links) {
  const Services& core = call.services.core;
  std::vector<GroupMember> members;
  for (const Link& link : links) members.push_back({link.id, members.size()});
  std::vector<GroupTotals> visits(links.size());
  const Status counted = add_to_groups(core.statistics.runs(), call.principal.workspace, std::move(members), visits);
  if (!counted) return counted.error();
  json::array described;
  for (const Link& link : links) described.push_back(describe(core, link, visits[described.size()]));
  return described;
}

// A new link has no visits to ask for.
JsonAnswer describe(const ShlinkCall& call, const Link& link, bool is_new = false) {
  if (is_new) return json::value(describe(call.services.core, link, {}));
  Result<json::array> described = describe_all(call, {&link, 1});
  return described ? JsonAnswer(std::move(described->front())) : described.error();
}

Result<CreateRequest> read_request(const json::value& body) {
  Fields fields(body);
  const auto unless_empty = [&](std::string_view name) {
    const std::optional<std::string> text = fields.text(name);
    return text == "" ? std::nullopt : text;
  };
  CreateRequest request{.input = {.destination = fields.text("longUrl"),
                                  .alias = unless_empty("customSlug"),
                                  .title = fields.text("title"),
                                  .tags = fields.texts("tags"),
                                  .starts_at = clearable(fields, "validSince", &Fields::time),
                                  .expires_at = clearable(fields, "validUntil", &Fields::time),
                                  .forward_query = fields.boolean("forwardQuery"),
                                  .max_clicks = clearable(fields, "maxVisits", &Fields::integer)},
                        .domain = fields.text("domain").value_or(""),
                        .reuse_existing = fields.boolean("findIfExists").value_or(false)};
  if (fields.is_null("title")) request.input.title.emplace();
  if (fields.is_null("tags")) request.input.tags.emplace();
  // These have no effect, and leaving them out does no harm.
  fields.boolean("crawlable");
  fields.boolean("validateUrl");
  fields.integer("shortCodeLength");
  const Status read = fields.finish();
  return read ? Result<CreateRequest>(std::move(request)) : read.error();
}

Result<LinkName> asked_name(const ShlinkCall& call) {
  const DomainId domain = domain_filter(call, call.query.text("domain")).value_or(kDefaultDomain);
  return domain >= 0 ? Result<LinkName>(to_link_name(domain, call.subject)) : no_such_link();
}

struct TagFilter {
  std::vector<std::string> tags;
  bool needs_all = false;

  [[nodiscard]] bool matches(const Link& link) const {
    const auto has = [&](const std::string& tag) { return std::ranges::count(link.settings.tags, tag) > 0; };
    return needs_all ? std::ranges::all_of(tags, has) : std::ranges::any_of(tags, has);
  }
};

Status read_order(std::string_view order, Selection& selection) {
  const std::string_view field = order.empty() ? "dateCreated" : take_until(order, '-');
  const bool descends = order == "DESC" || (order.empty() && field == "dateCreated");
  if (field == "dateCreated") {
    selection.list.order = descends ? LinkOrder::newest : LinkOrder::oldest;
  } else if (field == "visits" || field == "nonBotVisits") {
    selection.list.order = descends ? LinkOrder::clicks : LinkOrder::newest;
    selection.fewest_clicks_first = !descends;
  } else if (field == "shortCode" || field == "longUrl" || field == "title") {
    selection.keys_descend = descends;
    selection.sort_key = [field](const Link& link) {
      const LinkSettings& settings = link.settings;
      return to_lower_unicode(field == "title"     ? settings.title
                              : field == "longUrl" ? settings.destination
                                                   : link.name.code);
    };
  } else {
    return invalid("orderBy", "orderBy must be dateCreated, shortCode, longUrl, title, visits or nonBotVisits.");
  }
  return {};
}

Status read_filters(const ShlinkCall& call, Selection& selection) {
  const Parameters& query = call.query;
  const Result<Period> period = read_period(query);
  if (!period) return period.error();
  if (!query.text("apiKeyName").empty()) return invalid("apiKeyName", "Links cannot be listed by their key.");
  const TagFilter wanted{query.all("tags[]"), query.text("tagsMode") == "all"};
  const TagFilter unwanted{query.all("excludeTags[]"), query.text("excludeTagsMode") == "all"};
  const bool in_time = query.flag("excludePastValidUntil");
  const bool in_clicks = query.flag("excludeMaxVisitsReached");
  ListRequest& list = selection.list;
  list.search = query.text("searchTerm");
  list.domain = domain_filter(call, query.text("domain"));
  selection.created_from = period->from.value_or(Time::min());
  selection.created_before = period->to.value_or(Time::max());
  selection.tags = wanted.tags;
  const bool needs_more_tags = wanted.needs_all && wanted.tags.size() > 1;
  if (needs_more_tags) selection.tags.resize(1);

  if (!needs_more_tags && unwanted.tags.empty() && !in_time && !in_clicks) return {};
  selection.keep = [=, now = call.services.core.clock.now()](const Link& link) {
    const LinkSettings& settings = link.settings;
    return (!needs_more_tags || wanted.matches(link)) && (unwanted.tags.empty() || !unwanted.matches(link)) &&
           (!in_time || settings.expires_at.value_or(Time::max()) > now) &&
           (!in_clicks || !settings.max_clicks || link.spent_clicks < *settings.max_clicks);
  };
  return {};
}

}  // namespace

Result<Link> asked_link(const ShlinkCall& call) {
  const Result<LinkName> name = asked_name(call);
  return name ? call.services.core.finder.get(call.principal, *name) : name.error();
}

Result<Link> edit_asked_link(const ShlinkCall& call, LinkInput input) {
  const Result<LinkName> name = asked_name(call);
  if (!name) return name.error();
  const auto edited = call.services.core.editor.edit(call.principal, {&*name, 1}, {.input = std::move(input)});
  return edited ? edited->front() : edited.error();
}

JsonAnswer list_links(const ShlinkCall& call) {
  const Result<Paging> paging = Paging::read(call.query, kLinksInAPage);
  if (!paging) return paging.error();
  Selection selection{.offset = paging->offset(), .count = paging->count()};
  Status read = read_order(call.query.text("orderBy"), selection);
  if (read) read = read_filters(call, selection);
  const Result<Selected> selected = read ? select_links(call.services, call.principal, selection) : read.error();
  Result<json::array> data = selected ? describe_all(call, selected->links) : selected.error();
  if (!data) return data.error();
  return wrap("shortUrls", paging->describe(std::move(*data), selected->total, selected->is_total_exact));
}

JsonAnswer add_link(const ShlinkCall& call) {
  Result<CreateRequest> request = read_request(call.body);
  if (!request) return request.error();
  const Result<CreatedLink> created = call.services.core.creator.create_and_wait(call.principal, std::move(*request));
  return created ? describe(call, created->link, created->is_new) : created.error();
}

JsonAnswer shorten(const ShlinkCall& call) {
  const Result<CreatedLink> created = call.services.core.creator.create_and_wait(
      call.principal, {.input = {.destination = std::string(call.query.text("longUrl"))},
                       .domain = std::string(call.query.text("domain"))});
  if (!created) return created.error();
  if (call.query.text("format") != "txt") return describe(call, created->link, /*is_new=*/true);
  return json::value(call.services.core.formatter.short_url(created->link.name));
}

JsonAnswer get_link(const ShlinkCall& call) {
  const Result<Link> link = asked_link(call);
  return link ? describe(call, *link) : link.error();
}

JsonAnswer edit_link(const ShlinkCall& call) {
  Result<CreateRequest> request = read_request(call.body);
  if (!request) return request.error();
  // A client may send back what it created the link with. Shlink never renames one.
  request->input.alias.reset();
  const Result<Link> link = edit_asked_link(call, std::move(request->input));
  return link ? describe(call, *link) : link.error();
}

JsonAnswer delete_link(const ShlinkCall& call) {
  const Result<LinkName> name = asked_name(call);
  if (!name) return name.error();
  const LinkEditor::Results removed = call.services.core.editor.remove(call.principal, {&*name, 1});
  return removed.front() ? JsonAnswer(json::value()) : removed.front().error();
}

}  // namespace curto::api::peers::shlink
