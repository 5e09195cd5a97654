#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace curto::http {

// The decoded parameters of an API call. One with an empty value counts as absent.
class Query {
 public:
  // Refuses a name that is not in `known` or stands twice, invalid UTF-8 and control characters.
  static Result<Query> parse(std::string_view raw, std::span<const std::string_view> known);

  // Empty where absent.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] Result<std::int64_t> integer(std::string_view name, std::int64_t fallback, std::int64_t least,
                                             std::int64_t most) const;
  [[nodiscard]] Result<std::optional<Time>> time(std::string_view name) const;
  [[nodiscard]] Result<bool> flag(std::string_view name, bool fallback) const;

  // The enumerator whose place in `names` has the value. Any other value is refused.
  template <typename Enum>
  [[nodiscard]] Result<std::optional<Enum>> choice(std::string_view name,
                                                   std::span<const std::string_view> names) const {
    const std::optional<Enum> found = parse_name<Enum>(names, text(name));
    if (found || text(name).empty()) return found;
    return not_one_of(name, names);
  }

 private:
  static Error not_one_of(std::string_view name, std::span<const std::string_view> names);

  std::vector<std::pair<std::string, std::string>> pairs_;
};

}  // namespace curto::http
