#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/ids.hpp"

namespace curto {

constexpr std::size_t kMaxDomainNameBytes = 253;

// Where visitors go who follow no link. Each is a checked destination, or empty for the 404 page.
struct Landing {
  std::string root_url;
  std::string not_found_url;
};

// The default domain, or a name that has been proved. A name keeps its ID for ever, whoever holds it, and so its codes
// never go to another link.
struct Domain {
  DomainId id = kDefaultDomain;
  // In punycode and lower case. Empty in the default domain's row, which the setting `url` names.
  std::string name;
  // Who holds it, or last did.
  WorkspaceId workspace = 0;
  // Whether every workspace may make links on it.
  bool shared = true;
  // Whether it has been shared since its holder got it. Links that others made then go on working.
  bool was_shared = true;
  bool removed = false;
  Landing landing;
  Time created_at;

  [[nodiscard]] bool is_default() const { return id == kDefaultDomain; }
  // Whether the workspace may make links here.
  [[nodiscard]] bool is_usable_by(WorkspaceId who) const { return !removed && (shared || who == workspace); }
  // Whether the workspace's links here redirect. Those of an earlier holder do not.
  [[nodiscard]] bool serves(WorkspaceId who) const { return !removed && (was_shared || who == workspace); }
};

// A workspace's wish for a name, until a DNS record proves it. It has no effect on anyone.
struct DomainClaim {
  WorkspaceId workspace = 0;
  std::string name;
  std::string token;
  Landing landing;
  Time created_at;
  std::optional<Time> checked_at;
  // Why the last check did not prove it.
  std::string problem;

  // The TXT record that proves it.
  [[nodiscard]] std::string record_name() const { return "_curto." + name; }
  [[nodiscard]] std::string record_value() const { return "curto-verification=" + token; }
};

// A host name in any case, in Unicode or punycode, as it is stored. Errors name the field `name`.
Result<std::string> parse_domain_name(std::string_view text);

// A Host header's name, without its port and closing dot.
constexpr std::string_view host_name(std::string_view host) {
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    host = host.substr(0, colon);
  }
  if (host.ends_with('.')) host.remove_suffix(1);
  return host;
}

}  // namespace curto
