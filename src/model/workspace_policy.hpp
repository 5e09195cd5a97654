#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace re2 {
class RE2;
}

namespace curto {

// None is no limit.
using Quota = std::optional<std::int64_t>;

// Operators set these.
struct Quotas {
  Quota links;
  Quota domains;
  Quota members;
  Quota keys;
  Quota webhooks;
  // For the whole workspace, on top of the install's limit for each account.
  Quota creates_per_minute;

  bool operator==(const Quotas&) const = default;
};

// Refuses one more where `used` have filled the quota. `things` is a plural, such as "domains".
Status check_quota(Quota quota, std::int64_t used, std::string_view things);

// Owners set these.
struct AliasRules {
  bool allowed = true;
  std::int64_t min_length = 1;
  std::int64_t max_length = 255;
  // RE2's syntax, for the whole alias. Empty allows any.
  std::string pattern;
  std::vector<std::string> reserved_words;

  bool operator==(const AliasRules&) const = default;
};

// The rules as they are stored, with the words trimmed. Errors name the field.
Result<AliasRules> parse_alias_rules(AliasRules rules);

// Any thread may use it.
class WorkspacePolicy {
 public:
  WorkspacePolicy() = default;
  // `rules` come from parse_alias_rules().
  WorkspacePolicy(Quotas limits, AliasRules rules);

  // `alias` comes from parse_alias(). Errors name the field `custom_alias`.
  [[nodiscard]] Status check_alias(std::string_view alias) const;

  const Quotas quotas{};
  const AliasRules aliases{};

 private:
  std::shared_ptr<const re2::RE2> pattern_;
  // Sorted.
  std::vector<std::string> folded_words_;
};

}  // namespace curto
