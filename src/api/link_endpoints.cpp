#include "api/link_endpoints.hpp"

#include <array>

#include "api/link_json.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

// In the order of LinkOrder.
constexpr std::array<std::string_view, 3> kOrderNames{"newest", "oldest", "clicks"};

Result<http::Response> show(const Services& services, const Result<Link>& link) {
  if (!link) return link.error();
  return json_response(200, links_json(services, {&*link, 1}).front());
}

// A short URL that is pasted into the search stands for its code.
std::string search_text(const Services& services, std::string_view text) {
  const std::string base = services.url.text() + "/";
  return text.starts_with(base) ? percent_decode(text.substr(base.size())) : std::string(text);
}

Result<http::Response> list(const Services& services, const Call& call) {
  const http::Query& query = call.query;
  const Result<std::int64_t> limit = query.integer("limit", 50, 1, 1000);
  if (!limit) return limit.error();
  const std::optional<LinkStatus> status = parse_link_status(query.text("status"));
  if (!status && !query.text("status").empty()) {
    return invalid("status", "status must be active, disabled, expired, taken_down or deleted.");
  }
  const auto order =
      query.text("sort").empty() ? LinkOrder::newest : parse_name<LinkOrder>(kOrderNames, query.text("sort"));
  if (!order) return invalid("sort", "sort must be newest, oldest or clicks.");

  const Result<LinkPage> page = services.finder.list(call.principal, {.search = search_text(services, query.text("q")),
                                                                      .tag = std::string(trim(query.text("tag"))),
                                                                      .status = status,
                                                                      .order = *order,
                                                                      .limit = static_cast<std::size_t>(*limit),
                                                                      .cursor = std::string(query.text("cursor"))});
  if (!page) return page.error();
  json::value body(json::object_kind);
  body.get_object()["items"] = links_json(services, page->links);
  body.get_object()["next_cursor"] = page->next_cursor.empty() ? nullptr : json::value(page->next_cursor);
  return json_response(200, body);
}

Result<http::Response> get(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  return name ? show(services, services.finder.get(call.principal, *name)) : name.error();
}

Result<http::Response> edit(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  if (!name) return name.error();
  const Result<json::value> body = parse_json(call.body);
  if (!body) return body.error();
  Fields fields(*body);
  LinkInput input = read_link_input(fields);
  const std::optional<std::string> status_name = fields.text("status");
  if (const Status read = fields.finish(); !read) return read.error();
  if (fields.is_null("long_url")) return invalid("long_url", "long_url cannot be null.");
  const std::optional<LinkStatus> status = status_name ? parse_link_status(*status_name) : std::nullopt;
  if (status_name && status != LinkStatus::active && status != LinkStatus::disabled) {
    return invalid("status", "status can be set to active or disabled.");
  }
  const auto enabled = status ? std::optional(status == LinkStatus::active) : std::nullopt;
  return show(services, services.editor.edit(call.principal, *name, std::move(input), enabled));
}

Result<http::Response> erase(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  if (!name) return name.error();
  const Status removed = services.editor.remove(call.principal, *name);
  return removed ? Result<http::Response>({.status = 204}) : removed.error();
}

}  // namespace

void add_link_endpoints(Endpoints& endpoints, const Services& services) {
  using http::Method;
  const auto with = [&services](auto* handler) { return Handler(std::bind_front(handler, std::cref(services))); };
  endpoints.push_back(
      {Method::get, "/v1/links", Role::viewer, {"q", "tag", "status", "sort", "limit", "cursor"}, with(list)});
  endpoints.push_back({Method::get, "/v1/links/{code}", Role::viewer, {"domain"}, with(get)});
  endpoints.push_back({Method::patch, "/v1/links/{code}", Role::editor, {"domain"}, with(edit)});
  endpoints.push_back({Method::delete_, "/v1/links/{code}", Role::editor, {"domain"}, with(erase)});
}

}  // namespace curto::api
