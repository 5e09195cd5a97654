#include "model/principal.hpp"

#include <array>

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::array<std::string_view, 4> kRoleNames{"viewer", "editor", "owner", "operator"};

}  // namespace

std::string_view to_string(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

std::optional<Role> parse_role(std::string_view text) { return parse_name<Role>(kRoleNames, text); }

Status need_role(const Principal& principal, Role least) {
  if (principal.role >= least) return {};
  const std::string needed = "This call needs the role " + std::string(to_string(least));
  if (principal.workspace == 0) return forbidden(needed + ".");
  return forbidden(needed + (principal.key ? ", and the key has the role " : ", and you have the role ") +
                   std::string(to_string(principal.role)) + ".");
}

}  // namespace curto
