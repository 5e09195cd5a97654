#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace curto::api::peers {

// Parameters as PHP reads them: any name is taken, the last value of a name wins, and an empty one counts as absent.
class Parameters {
 public:
  // The query, and then a body that is URL-encoded or multipart. Refuses what is not UTF-8.
  static Result<Parameters> parse(std::string_view query, std::string_view content_type = {},
                                  std::string_view body = {});

  // Empty where absent.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  // Each value of a name such as "tags[]".
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] Result<std::int64_t> integer(std::string_view name, std::int64_t fallback, std::int64_t least) const;
  [[nodiscard]] Result<std::optional<Time>> time(std::string_view name) const;

 private:
  void add_encoded(std::string_view pairs);
  Status add_multipart(std::string_view content_type, std::string_view body);

  std::vector<std::pair<std::string, std::string>> pairs_;
};

}  // namespace curto::api::peers
