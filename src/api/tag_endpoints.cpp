#include "api/tag_endpoints.hpp"

#include "api/json.hpp"

namespace curto::api {
namespace {

Answer list_tags(const Services& services, const Call& call) {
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

Answer change_tag(const Services& services, const Call& call, const std::optional<std::string>& new_name) {
  const Result<TagService::Progress> progress =
      services.tags.rename(call.principal, std::string(call.parameter("tag")), new_name);
  if (!progress) return progress.error();
  return json_response(200, {{"links", progress->links}, {"done", progress->done}});
}

Answer rename_tag(const Services& services, const Call& call) {
  Fields fields(parse_json(call.body));
  const std::string name = fields.required("name");
  if (const Status read = fields.finish(); !read) return read.error();
  return change_tag(services, call, name);
}

Answer delete_tag(const Services& services, const Call& call) { return change_tag(services, call, std::nullopt); }

}  // namespace

void add_tag_endpoints(Endpoints& endpoints, const Services& services) {
  using http::Method;
  endpoints.push_back({Method::get, "/v1/tags", Role::viewer, {"limit", "cursor"}, with(services, list_tags)});
  endpoints.push_back({Method::patch, "/v1/tags/{tag}", Role::editor, {}, with(services, rename_tag)});
  endpoints.push_back({Method::delete_, "/v1/tags/{tag}", Role::editor, {}, with(services, delete_tag)});
}

}  // namespace curto::api
