#include "links/link_formatter.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "base/json_values.hpp"

namespace curto {
namespace {

namespace json = boost::json;

}  // namespace

std::string LinkFormatter::short_url(const LinkName& name) const {
  return url_.short_url(name.code, name.domain == kDefaultDomain ? "" : domains_.name_of(name.domain));
}

json::object LinkFormatter::to_json(const Link& link, Time now) const {
  const LinkSettings& settings = link.settings;
  // Up to this size, an object needs no hash table.
  json::object out(18);
  out["short_url"] = short_url(link.name);
  out["code"] = link.name.code;
  out["long_url"] = settings.destination;
  out["domain"] = domains_.name_of(link.name.domain);
  out["custom_alias"] = text_or_null(link.is_alias ? std::string_view(link.name.code) : "");
  out["title"] = text_or_null(settings.title);
  out["tags"] = json::array(settings.tags.begin(), settings.tags.end());
  out["status"] = to_string(link.status_at(now));
  out["redirect_type"] = settings.redirect_type;
  out["forward_query"] = settings.forward_query;
  out["forward_path"] = settings.forward_path;
  out["created_at"] = format_time(link.created_at);
  out["starts_at"] = time_or_null(settings.starts_at);
  out["expires_at"] = time_or_null(settings.expires_at);
  out["max_clicks"] = settings.max_clicks ? json::value(*settings.max_clicks) : nullptr;
  out["has_password"] = !settings.password_hash.empty();
  out["rules"] = curto::to_json(settings.rules);
  if (const std::optional<Takedown>& takedown = link.takedown) {
    out["takedown"] = {{"reason", takedown->reason}, {"at", format_time(takedown->at)}};
  }
  if (const std::optional<Warning>& warning = link.warning; warning && warning->holds_at(now)) {
    out["warning"] = {{"source", to_string(warning->source)},
                      {"threat", to_string(warning->threat)},
                      {"expires_at", time_or_null(warning->expires_at)}};
  }
  return out;
}

std::string LinkFormatter::to_text(const Link& link, Time now) const { return json::serialize(to_json(link, now)); }

}  // namespace curto
