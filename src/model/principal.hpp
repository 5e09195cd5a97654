#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/ids.hpp"

namespace curto {

// Each may do all that those before it may. An operator runs the install.
enum class Role : std::uint8_t { viewer, editor, owner, operator_ };

std::string_view to_string(Role role);
std::optional<Role> parse_role(std::string_view text);

// Who is acting.
struct Principal {
  WorkspaceId workspace = 0;
  Role role = Role::viewer;
  // None for a command that is run on the store itself.
  std::optional<std::int64_t> key;
};

}  // namespace curto
