#include "api/link_json.hpp"

namespace curto::api {
namespace {

json::value time_or_null(const std::optional<Time>& time) { return time ? json::value(format_time(*time)) : nullptr; }
json::value text_or_null(std::string_view text) { return text.empty() ? nullptr : json::value(text); }

}  // namespace

Result<LinkName> named_link(const Services& services, const Call& call) {
  const Result<DomainId> domain = services.rules.find_domain(call.query.text("domain"));
  return domain ? Result<LinkName>({*domain, call.code}) : no_such_link();
}

LinkInput read_link_input(Fields& fields) {
  LinkInput input{
      .destination = fields.text("long_url"),
      .alias = fields.text("custom_alias"),
      .title = fields.text("title"),
      .tags = fields.texts("tags"),
      .redirect_type = fields.integer("redirect_type"),
      .forward_query = fields.boolean("forward_query"),
  };
  if (const std::optional<Time> expiry = fields.time("expires_at")) input.expires_at = expiry;
  // Null clears what can be empty.
  if (fields.is_null("expires_at")) input.expires_at.emplace();
  if (fields.is_null("title")) input.title.emplace();
  if (fields.is_null("tags")) input.tags.emplace();
  return input;
}

json::object link_json(const Services& services, const Link& link, std::optional<std::int64_t> counted) {
  const LinkSettings& settings = link.settings;
  json::object out(13);
  out["short_url"] = services.url.short_url(link.name.code);
  out["code"] = link.name.code;
  out["long_url"] = settings.destination;
  out["domain"] = services.url.domain();
  out["custom_alias"] = text_or_null(link.is_alias ? std::string_view(link.name.code) : "");
  out["title"] = text_or_null(settings.title);
  out["tags"] = json::array(settings.tags.begin(), settings.tags.end());
  out["status"] = to_string(link.status_at(services.clock.now()));
  out["redirect_type"] = settings.redirect_type;
  out["forward_query"] = settings.forward_query;
  out["created_at"] = format_time(link.created_at);
  out["expires_at"] = time_or_null(settings.expires_at);
  out["clicks"] = counted ? json::value(link.imported_clicks + *counted) : nullptr;
  return out;
}

json::array links_json(const Services& services, std::span<const Link> links) {
  json::array out;
  if (links.empty()) return out;
  std::vector<LinkId> ids(links.size());
  std::ranges::transform(links, ids.begin(), &Link::id);
  const Result<std::vector<std::int64_t>> totals = services.statistics.totals(links.front().workspace, ids);
  for (const Link& link : links) {
    out.push_back(link_json(services, link, totals ? std::optional((*totals)[out.size()]) : std::nullopt));
  }
  return out;
}

}  // namespace curto::api
