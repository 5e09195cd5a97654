#include "links/link_input.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/code.hpp"
#include "model/destination.hpp"

namespace curto {

void LinkInput::apply_to(LinkSettings& settings) const {
  if (destination) settings.destination = *destination;
  if (title) settings.title = *title;
  if (tags) settings.tags = *tags;
  if (expires_at) settings.expires_at = *expires_at;
  if (redirect_type) settings.redirect_type = static_cast<int>(*redirect_type);
  if (forward_query) settings.forward_query = *forward_query;
}

Status LinkRules::check(LinkInput& input) const {
  Status status;
  const auto check_field = [&status](auto& field, const auto& parse) {
    if (!status || !field) return;
    auto parsed = parse(*field);
    if (parsed) {
      field = std::move(*parsed);
    } else {
      status = parsed.error();
    }
  };
  check_field(input.destination, [this](std::string_view text) { return check_destination(text); });
  check_field(input.alias, [this](std::string_view text) { return check_alias(text); });
  check_field(input.title, parse_title);
  check_field(input.tags, parse_tags);
  check_field(input.redirect_type, parse_redirect_type);
  return status;
}

Result<DomainId> LinkRules::find_domain(std::string_view name) const {
  const std::string_view host = url_.domain().substr(0, url_.domain().rfind(':'));
  if (name.empty() || equals_ignoring_case(name, url_.domain()) || equals_ignoring_case(name, host))
    return kDefaultDomain;
  return invalid("domain", fmt::format("domain is not one of this service's. Leave it out to use {}.", url_.domain()));
}

Result<std::string> LinkRules::check_destination(std::string_view text) const {
  Result<Destination> destination = parse_destination(text, allow_private_);
  if (!destination) return destination.error();
  if (url_.is_own(*destination)) {
    return invalid("long_url", "long_url is on this service's own domain, so it could make a loop of redirects.");
  }
  return std::move(destination->url);
}

Result<std::string> LinkRules::check_alias(std::string_view text) const {
  Result<std::string> alias = parse_alias(text);
  if (!alias) return alias;
  // Behind a proxy that removes the path of the setting url, the same path would be removed from such an alias too.
  if (const std::string path = "/" + encode_code(*alias); url_.strip_base(path) != path) {
    return invalid("custom_alias", "custom_alias cannot start with the path that the service's own URL ends in.");
  }
  const Status allowed = alias_policy_.check(*alias);
  return allowed ? alias : allowed.error();
}

}  // namespace curto
