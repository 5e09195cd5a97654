#include "api/bulk_endpoints.hpp"

#include "api/link_json.hpp"
#include "http/problem.hpp"

namespace curto::api {
namespace {

Result<std::vector<LinkName>> read_names(const Services& services, const json::value& body) {
  Fields whole(body);
  const json::array* const items = whole.array("links");
  if (const Status read = whole.finish(); !read) return read.error();
  if (const Status counted = check_bulk_size(items, "links"); !counted) return counted.error();
  std::vector<LinkName> names;
  for (const json::value& item : *items) {
    Fields fields(item);
    const std::optional<std::string> code = fields.text("code");
    const std::optional<DomainId> domain = services.domains.find(fields.text("domain").value_or(""));
    if (!fields.finish() || !code)
      return invalid("links", "Each of links must be an object with code and perhaps domain.");
    names.push_back(domain ? to_link_name(*domain, *code) : LinkName{});
  }
  return names;
}

http::Response respond(const Services& services, const LinkEditor::Results& results) {
  std::vector<Link> links;
  for (const Result<Link>& result : results) {
    if (result) links.push_back(*result);
  }
  json::array shown = links_json(services, links);
  json::array items;
  std::size_t next = 0;
  for (const Result<Link>& result : results) {
    items.push_back(result ? std::move(shown[next++]) : json::value(http::problem_json(result.error())));
  }
  return items_response(std::move(items));
}

Result<http::Response> edit_links(const Services& services, const Call& call) {
  Result<json::value> body = parse_json(call.body);
  if (!body) return body.error();
  json::object* const object = body->if_object();
  if (object == nullptr || !object->contains("changes")) return invalid("changes", "changes is required.");
  Result<LinkEdit> edit = read_link_edit(object->at("changes"));
  object->erase("changes");
  const auto names = read_names(services, *body);
  if (!names) return names.error();
  if (!edit) return edit.error();
  const Result<LinkEditor::Results> results = services.editor.edit(call.principal, *names, std::move(*edit));
  return results ? Result<http::Response>(respond(services, *results)) : results.error();
}

Result<http::Response> delete_links(const Services& services, const Call& call) {
  const Result<json::value> body = parse_json(call.body);
  if (!body) return body.error();
  const auto names = read_names(services, *body);
  if (!names) return names.error();
  return respond(services, services.editor.remove(call.principal, *names));
}

Result<http::Response> list_tags(const Services& services, const Call& call) {
  const Result<std::int64_t> limit = call.query.integer("limit", 200, 1, 1000);
  if (!limit) return limit.error();
  auto tags = services.tags.list(call.principal, call.query.text("cursor"), *limit + 1);
  if (!tags) return tags.error();
  const bool more = std::ssize(*tags) > *limit;
  if (more) tags->pop_back();
  json::array items;
  for (const auto& [name, links] : *tags) items.push_back({{"name", name}, {"links", links}});
  return page_response(std::move(items), more ? tags->back().name : "");
}

Result<http::Response> change_tag(const Services& services, const Call& call,
                                  const std::optional<std::string>& new_name) {
  const Result<TagService::Progress> progress =
      services.tags.rename(call.principal, std::string(call.parameter("tag")), new_name);
  if (!progress) return progress.error();
  return json_response(200, {{"links", progress->links}, {"done", progress->done}});
}

Result<http::Response> rename_tag(const Services& services, const Call& call) {
  const Result<json::value> body = parse_json(call.body);
  if (!body) return body.error();
  Fields fields(*body);
  const std::optional<std::string> name = fields.text("name");
  if (const Status read = fields.finish(); !read) return read.error();
  return name ? change_tag(services, call, name) : invalid("name", "name is required.");
}

Result<http::Response> delete_tag(const Services& services, const Call& call) {
  return change_tag(services, call, std::nullopt);
}

}  // namespace

void add_bulk_endpoints(Endpoints& endpoints, const Services& services) {
  using http::Method;
  endpoints.push_back({Method::post, "/v1/links/bulk-edit", Role::editor, {}, with(services, edit_links)});
  endpoints.push_back({Method::post, "/v1/links/bulk-delete", Role::editor, {}, with(services, delete_links)});
  endpoints.push_back({Method::get, "/v1/tags", Role::viewer, {"limit", "cursor"}, with(services, list_tags)});
  endpoints.push_back({Method::patch, "/v1/tags/{tag}", Role::editor, {}, with(services, rename_tag)});
  endpoints.push_back({Method::delete_, "/v1/tags/{tag}", Role::editor, {}, with(services, delete_tag)});
}

}  // namespace curto::api
