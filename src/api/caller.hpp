#pragma once

#include <optional>
#include <string_view>

#include "api/endpoint.hpp"

namespace curto::api {

constexpr std::string_view kLoginCookie = "curto_login";
constexpr std::string_view kWorkspaceParameter = "workspace";

// Who a request says that it is from. It borrows from the request. Both secrets are empty for a public endpoint.
struct Caller {
  std::string_view key;
  std::string_view login;
  std::optional<WorkspaceId> workspace;
};

// Makes every check that needs no store: that there is a key or a login, and that no other site forged the request.
Result<Caller> read_caller(const http::Request& request, Access access, bool takes_logins);

// Empty where absent.
std::string_view read_cookie(const http::Request& request, std::string_view name);

}  // namespace curto::api
