#include "links/link_checker.hpp"

#include <fmt/core.h>

#include "abuse/reputation/reputation.hpp"
#include "base/text.hpp"
#include "model/code.hpp"
#include "model/destination.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxPasswordCharacters = 256;
constexpr std::size_t kMaxRulesBytes = 64 * std::size_t{1024};

// Not trimmed: a space can be part of it.
Result<std::string> check_password(std::string_view text) {
  if (text.empty()) return invalid("password", "password cannot be empty. Null removes it.");
  const Result<std::string> line = parse_line(text, "password", kMaxPasswordCharacters);
  return line ? Result<std::string>(std::string(text)) : line;
}

}  // namespace

Status LinkChecker::check(LinkInput& input, const WorkspacePolicy& policy) const {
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
  check_field(input.destination, [&](std::string_view text) { return check_destination(text); });
  check_field(input.alias, [&](std::string_view text) { return check_alias(text, policy); });
  check_field(input.title, parse_title);
  check_field(input.tags, parse_tags);
  check_field(input.redirect_type, parse_redirect_type);
  check_field(input.rules, [&](const Rules& rules) { return check_rules(rules); });
  if (input.max_clicks) check_field(*input.max_clicks, parse_max_clicks);
  if (input.password) check_field(*input.password, check_password);
  return status;
}

std::vector<Status> LinkChecker::screen(const Principal& principal, std::span<Link* const> links) const {
  const Result<Standing> standing = reputation_.standing_of(principal);
  if (!standing) return {links.size(), standing.error()};
  if (*standing == Standing::vouched) return std::vector<Status>(links.size());
  std::vector<Destinations> destinations;
  for (const Link* link : links) destinations.push_back(destinations_of(link->settings));
  std::vector<Status> outcomes;
  for (Result<std::optional<Warning>>& screened : reputation_.screen(*standing, destinations)) {
    if (screened) links[outcomes.size()]->warning = std::move(*screened);
    outcomes.push_back(screened ? Status{} : screened.error());
  }
  return outcomes;
}

Status LinkChecker::hash_password(LinkInput& input) const {
  if (!input.password || !*input.password) return {};
  Result<std::string> hash = hasher_.hash(**input.password);
  if (!hash) return hash.error();
  input.password = std::move(*hash);
  return {};
}

Result<std::string> LinkChecker::check_destination(std::string_view text) const {
  Result<Destination> destination = parse_destination(text, allow_private_);
  if (!destination) return destination.error();
  if (url_.is_own(*destination) || domains_.is_own_host(destination->host)) {
    return invalid("long_url", "long_url is on this service's own domain, so it could make a loop of redirects.");
  }
  if (const Status listed = reputation_.check_lists(destination->url); !listed) return listed.error();
  return std::move(destination->url);
}

Result<std::string> LinkChecker::check_alias(std::string_view text, const WorkspacePolicy& policy) const {
  Result<std::string> alias = parse_alias(text);
  if (!alias) return alias;
  // Behind a proxy that removes the path of the setting url, the same path would be removed from such an alias too.
  if (const std::string path = "/" + encode_code(*alias); url_.strip_base(path) != path) {
    return invalid("custom_alias", "custom_alias cannot start with the path that the service's own URL ends in.");
  }
  Status allowed = alias_policy_.check(*alias);
  if (allowed) allowed = policy.check_alias(*alias);
  return allowed ? alias : allowed.error();
}

Result<Rules> LinkChecker::check_rules(Rules rules) const {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (Variant& variant : rules[i].variants) {
      Result<std::string> destination = check_destination(variant.destination);
      if (!destination && destination.error().kind != ErrorKind::invalid) return destination.error();
      if (!destination) return invalid("rules", fmt::format("In rules[{}]: {}", i, destination.error().message));
      variant.destination = std::move(*destination);
    }
  }
  if (to_text(rules).size() > kMaxRulesBytes)
    return invalid("rules", "rules are larger than the limit of 64 KB in all.");
  return rules;
}

}  // namespace curto
