#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/principal.hpp"

namespace curto {

// Where a login is when its call needs no workspace. Its audit log is the install's own.
constexpr WorkspaceId kNoWorkspace = 0;
// The handle of the workspace that commands use unless they are given another.
constexpr std::string_view kDefaultWorkspace = "default";

struct Workspace {
  WorkspaceId id = 0;
  std::string name;
  // What commands and settings call it. Empty unless an operator made it.
  std::string handle;
  Time created_at;
};

struct UserName {
  UserId id = 0;
  std::string email;
  std::string name;
};

struct User : UserName {
  // Empty for a user of the OpenID provider.
  std::string password_hash;
  bool is_operator = false;
  std::string totp_secret;
  // The last time step whose code was used. 0 until the secret is confirmed.
  std::int64_t totp_step = 0;
  Time created_at;

  [[nodiscard]] bool has_totp() const { return totp_step != 0; }
  void drop_totp() {
    totp_secret.clear();
    totp_step = 0;
  }
};

struct Member {
  UserName user;
  Role role = Role::viewer;
  // Whether the OpenID provider's groups gave the role, and so may take it away.
  bool from_groups = false;
  Time joined_at;
};

// A user's side of being a member.
struct Membership {
  Workspace workspace;
  Role role = Role::viewer;
  bool from_groups = false;
};

struct ApiKey {
  KeyId id = 0;
  WorkspaceId workspace = 0;
  std::optional<UserName> user;
  std::string name;
  // Its last characters, for telling it from others.
  std::string hint;
  Role role = Role::viewer;
  Time created_at;
  std::optional<Time> expires_at;
  std::optional<Time> last_used_at;
};

struct Invitation {
  std::int64_t id = 0;
  // Who made it, and the workspace that it leads to.
  Principal inviter;
  Role role = Role::viewer;
  std::string note;
  Time created_at;
  Time expires_at;
};

// Lists of accounts' things are paged by ID.
struct IdPage {
  // The last ID of the page before, or 0.
  std::int64_t cursor = 0;
  std::int64_t limit = 100;
};

constexpr std::size_t kMaxNameCharacters = 100;

// Trimmed and in lower case. No mail is ever sent to it, so nothing proves whose it is.
Result<std::string> parse_email(std::string_view text);
Result<std::string> parse_workspace_name(std::string_view text, std::string_view field);
Status check_new_password(std::string_view password);

}  // namespace curto
