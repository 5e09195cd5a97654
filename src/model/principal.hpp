#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/ip_address.hpp"
#include "base/result.hpp"
#include "model/ids.hpp"

namespace curto {

// Numbered from 1, and never reused.
using UserId = std::int64_t;
using KeyId = std::int64_t;

// Each may do all that those before it may. An operator runs the install.
enum class Role : std::uint8_t { viewer, editor, owner, operator_ };

std::string_view to_string(Role role);
std::optional<Role> parse_role(std::string_view text);

// Who is acting.
struct Principal {
  // 0 for a login whose call needs no workspace.
  WorkspaceId workspace = 0;
  Role role = Role::viewer;
  // A login has a user, a key that a user made has both, and a command that is run on the store itself has neither.
  std::optional<KeyId> key;
  std::optional<UserId> user;
  // Empty for a command.
  std::string request_id;
  // Where the call came from. Absent for a command.
  std::optional<IpAddress> address;
  // A visitor of the public shortening page, who has no user and no key either.
  bool is_anonymous = false;

  [[nodiscard]] bool is_operator() const { return role == Role::operator_; }
  [[nodiscard]] bool is_login() const { return user && !key; }
  [[nodiscard]] bool is_command() const { return !user && !key && !is_anonymous; }
};

Status need_role(const Principal& principal, Role least);

}  // namespace curto
