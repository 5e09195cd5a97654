#include "model/principal.hpp"

#include <array>

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::array<std::string_view, 4> kRoleNames{"viewer", "editor", "owner", "operator"};

}  // namespace

std::string_view to_string(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

std::optional<Role> parse_role(std::string_view text) { return parse_name<Role>(kRoleNames, text); }

}  // namespace curto
