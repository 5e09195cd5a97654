#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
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

 private:
  std::vector<std::pair<std::string, std::string>> pairs_;
};

}  // namespace curto::http
