#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/ids.hpp"

namespace curto {

// `deleted` is never stored as a status, so that a link comes back from the bin as it went in.
enum class LinkStatus : std::uint8_t { active, disabled, expired, taken_down, deleted };

std::string_view to_string(LinkStatus status);
std::optional<LinkStatus> parse_link_status(std::string_view text);

// A link is named by this in every operation.
struct LinkName {
  DomainId domain = kDefaultDomain;
  std::string code;

  bool operator==(const LinkName&) const = default;
};

// What an owner chooses for a link, besides its name.
struct LinkSettings {
  std::string destination;
  std::string title;
  std::vector<std::string> tags;
  std::optional<Time> expires_at;
  int redirect_type = 302;
  bool forward_query = true;

  bool operator==(const LinkSettings&) const = default;
};

struct Link {
  LinkId id = 0;
  WorkspaceId workspace = 0;
  std::optional<std::int64_t> creator_key;
  // The code that the link shows. Those that it had before a rename go on working.
  LinkName name;
  bool is_alias = false;
  bool is_renamed = false;
  LinkSettings settings;
  LinkStatus status = LinkStatus::active;
  Time created_at;
  std::optional<Time> updated_at;
  std::optional<Time> deleted_at;
  std::int64_t imported_clicks = 0;

  // What owners and visitors see, whether or not the sweep has come by.
  [[nodiscard]] LinkStatus status_at(Time now) const;
};

// SHA-256 of `settings` and `context`, the same on every node and in every release.
std::string fingerprint(const LinkSettings& settings, std::string_view context);

// Each returns the value as it is stored: trimmed, and for tags without repeats.
Result<std::string> parse_title(std::string_view text);
Result<std::vector<std::string>> parse_tags(const std::vector<std::string>& texts);
Result<int> parse_redirect_type(std::int64_t number);

}  // namespace curto
