#include "api/bulk_endpoints.hpp"

#include "api/link_json.hpp"
#include "http/problem.hpp"

namespace curto::api {
namespace {

// Reads the last of `body`, and finishes it.
Result<std::vector<LinkName>> read_names(const Services& services, Fields& body) {
  const json::array* const items = body.array("links");
  if (const Status read = body.finish(); !read) return read.error();
  if (const Status counted = check_bulk_size(items, "links"); !counted) return counted.error();
  std::vector<LinkName> names;
  for (const json::value& item : *items) {
    Fields fields(item);
    const std::string code = fields.required("code");
    const std::optional<DomainId> domain = services.domains.find(fields.text("domain").value_or(""));
    if (!fields.finish()) return invalid("links", "Each of links must be an object with code and perhaps domain.");
    names.push_back(domain ? to_link_name(*domain, code) : LinkName{});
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

Answer edit_links(const Services& services, const Call& call) {
  Fields body(parse_json(call.body));
  const json::value* const changes = body.any("changes");
  const auto names = read_names(services, body);
  if (!names) return names.error();
  if (changes == nullptr) return invalid("changes", "changes is required.");
  Fields fields(*changes);
  Result<LinkEdit> edit = read_link_edit(fields);
  if (!edit) return edit.error();
  const Result<LinkEditor::Results> results = services.editor.edit(call.principal, *names, std::move(*edit));
  return results ? Answer(respond(services, *results)) : results.error();
}

Answer delete_links(const Services& services, const Call& call) {
  Fields body(parse_json(call.body));
  const auto names = read_names(services, body);
  if (!names) return names.error();
  return respond(services, services.editor.remove(call.principal, *names));
}

}  // namespace

void add_bulk_endpoints(Endpoints& endpoints, const Services& services) {
  using http::Method;
  endpoints.push_back({Method::post, "/v1/links/bulk-edit", Role::editor, {}, with(services, edit_links)});
  endpoints.push_back({Method::post, "/v1/links/bulk-delete", Role::editor, {}, with(services, delete_links)});
}

}  // namespace curto::api
