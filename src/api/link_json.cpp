#include "api/link_json.hpp"

#include "model/code.hpp"

namespace curto::api {
namespace {

constexpr std::size_t kMaxBulkItems = 1000;

}  // namespace

Result<LinkName> named_link(const Services& services, const Call& call) {
  const std::optional<DomainId> domain = services.domains.find(call.query.text("domain"));
  if (!domain) return no_such_link();
  return to_link_name(*domain, call.parameter("code"));
}

Result<Link> find_named_link(const Services& services, const Call& call) {
  const Result<LinkName> name = named_link(services, call);
  return name ? services.finder.get(call.principal, *name) : name.error();
}

LinkName to_link_name(DomainId domain, std::string_view code) {
  LinkName name{domain};
  // Text that cannot be a code is looked for as the empty one, which no link has.
  if (!decode_code(encode_code(code), name.code)) name.code.clear();
  return name;
}

Result<LinkInput> read_link_input(Fields& fields) {
  LinkInput input{
      .destination = fields.text("long_url"),
      .alias = fields.text("custom_alias"),
      .title = fields.text("title"),
      .tags = fields.texts("tags"),
      .starts_at = clearable(fields, "starts_at", &Fields::time),
      .expires_at = clearable(fields, "expires_at", &Fields::time),
      .redirect_type = fields.integer("redirect_type"),
      .forward_query = fields.boolean("forward_query"),
      .forward_path = fields.boolean("forward_path"),
      .max_clicks = clearable(fields, "max_clicks", &Fields::integer),
      .password = clearable(fields, "password", &Fields::text),
  };
  if (fields.is_null("title")) input.title.emplace();
  if (fields.is_null("tags")) input.tags.emplace();
  if (fields.is_null("rules")) input.rules.emplace();
  if (const json::value* const given = fields.any("rules")) {
    Result<Rules> rules = parse_rules(*given);
    if (!rules) return rules.error();
    input.rules = std::move(*rules);
  }
  return input;
}

Result<LinkEdit> read_link_edit(Fields& fields) {
  Result<LinkInput> input = read_link_input(fields);
  if (!input) return input.error();
  const std::optional<std::string> status = fields.text("status");
  LinkEdit edit{.input = std::move(*input),
                .enabled = status ? std::optional(*status == "active") : std::nullopt,
                .domain = fields.text("domain"),
                .add_tags = fields.texts("add_tags").value_or(std::vector<std::string>{}),
                .remove_tags = fields.texts("remove_tags").value_or(std::vector<std::string>{})};
  if (const Status read = fields.finish(); !read) return read.error();
  if (fields.is_null("long_url")) return invalid("long_url", "long_url cannot be null.");
  if (status && status != "active" && status != "disabled")
    return invalid("status", "status can be set to active or disabled.");
  return edit;
}

Status check_bulk_size(const json::array* items, const std::string& field) {
  if (items == nullptr) return invalid(field, field + " is required.");
  if (items->size() > kMaxBulkItems) return invalid(field, field + " has more than the limit of 1,000 links.");
  return {};
}

json::object link_json(const Services& services, const Link& link, std::optional<std::int64_t> counted) {
  json::object out = services.formatter.to_json(link, services.clock.now());
  out["clicks"] = counted ? json::value(link.imported_clicks + *counted) : nullptr;
  return out;
}

json::array links_json(const Services& services, std::span<const Link> links, std::vector<std::int64_t> known_clicks) {
  json::array out;
  if (links.empty()) return out;
  const Result<std::vector<std::int64_t>> totals =
      known_clicks.empty() ? services.statistics.totals(links.front().workspace, ids_of(links))
                           : std::move(known_clicks);
  for (const Link& link : links) {
    out.push_back(link_json(services, link, totals ? std::optional((*totals)[out.size()]) : std::nullopt));
  }
  return out;
}

}  // namespace curto::api
