#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analytics/click.hpp"
#include "base/ip_address.hpp"
#include "store/database.hpp"

namespace curto {

// The secret under which an address and a user agent become a VisitorMark. Nodes that share it agree on every visitor.
class VisitorKey {
 public:
  static VisitorKey random();
  // The install's key, which is made if there is none yet. Only that needs write access.
  static Result<VisitorKey> load(Database& database);

  [[nodiscard]] std::uint64_t digest(std::string_view bytes) const;
  [[nodiscard]] VisitorMark mark(const IpAddress& address, std::uint64_t agent_digest) const;

 private:
  std::array<unsigned char, 16> secret_{};
};

}  // namespace curto
