#include "api/link_endpoints.hpp"

#include <array>

#include "api/link_json.hpp"
#include "base/text.hpp"
#include "model/registrable_domain.hpp"

namespace curto::api {
namespace {

// In the order of LinkOrder.
constexpr std::array<std::string_view, 3> kOrderNames{"newest", "oldest", "clicks"};

Answer show(const Services& services, const Result<Link>& link) {
  if (!link) return link.error();
  return json_response(200, links_json(services, {&*link, 1}).front());
}

// A short URL that is pasted into the search stands for its code.
std::string search_text(const Services& services, std::string_view text) {
  const std::string_view host = host_of(text);
  const std::string base = services.url.short_url("", services.domains.is_own_host(host) ? host : "");
  return text.starts_with(base) ? percent_decode(text.substr(base.size())) : std::string(text);
}

Answer list(const Services& services, const Call& call) {
  const http::Query& query = call.query;
  const Result<std::int64_t> limit = query.integer("limit", 50, 1, 1000);
  if (!limit) return limit.error();
  const std::optional<LinkStatus> status = parse_link_status(query.text("status"));
  if (!status && !query.text("status").empty()) {
    return invalid("status", "status must be active, disabled, expired, taken_down or deleted.");
  }
  const auto order = query.choice<LinkOrder>("sort", kOrderNames);
  if (!order) return order.error();
  const std::optional<DomainId> domain = services.domains.find(query.text("domain"));
  const Result<bool> mine = query.flag("mine", false);
  if (!mine) return mine.error();
  // No link is on a domain that is not known.
  if (!domain) return page_response({}, "");

  const Result<LinkPage> page =
      services.finder.list(call.principal, {.search = search_text(services, query.text("q")),
                                            .tag = std::string(trim(query.text("tag"))),
                                            .status = status,
                                            .domain = query.text("domain").empty() ? std::nullopt : domain,
                                            .mine = *mine,
                                            .order = order->value_or(LinkOrder::newest),
                                            .limit = static_cast<std::size_t>(*limit),
                                            .cursor = std::string(query.text("cursor"))});
  if (!page) return page.error();
  return page_response(links_json(services, page->links, page->clicks), page->next_cursor);
}

Answer get(const Services& services, const Call& call) { return show(services, find_named_link(services, call)); }

Answer edit(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  if (!name) return name.error();
  Fields fields(parse_json(call.body));
  Result<LinkEdit> changes = read_link_edit(fields);
  if (!changes) return changes.error();
  const Result<LinkEditor::Results> edited = services.editor.edit(call.principal, {&*name, 1}, std::move(*changes));
  return edited ? show(services, edited->front()) : edited.error();
}

Answer erase(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  if (!name) return name.error();
  return empty_response(outcome(services.editor.remove(call.principal, {&*name, 1}).front()));
}

Answer history(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  const Result<LinkHistory> found = name ? services.finder.history(call.principal, *name) : name.error();
  if (!found) return found.error();
  json::array short_urls;
  for (const LinkName& one : found->names) short_urls.emplace_back(services.formatter.short_url(one));
  json::array destinations;
  for (const auto& [destination, since] : found->destinations) {
    destinations.push_back({{"long_url", destination}, {"since", format_time(since)}});
  }
  return json_response(200, {{"short_urls", short_urls}, {"destinations", destinations}});
}

}  // namespace

void add_link_endpoints(Endpoints& endpoints, const Services& services) {
  using http::Method;
  endpoints.push_back({Method::get,
                       "/v1/links",
                       Role::viewer,
                       {"q", "tag", "status", "domain", "mine", "sort", "limit", "cursor"},
                       with(services, list)});
  endpoints.push_back({Method::get, "/v1/links/{code}", Role::viewer, {"domain"}, with(services, get)});
  endpoints.push_back({Method::patch, "/v1/links/{code}", Role::editor, {"domain"}, with(services, edit)});
  endpoints.push_back({Method::delete_, "/v1/links/{code}", Role::editor, {"domain"}, with(services, erase)});
  endpoints.push_back({Method::get, "/v1/links/{code}/history", Role::viewer, {"domain"}, with(services, history)});
}

}  // namespace curto::api
