#include "api/caller.hpp"

#include "accounts/tokens.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

bool only_reads(const http::Request& request) { return http::serves(http::Method::get, request.method); }

std::string_view bearer_key(const http::Request& request) {
  std::string_view value = request.header("authorization");
  return equals_ignoring_case(take_until(value, ' '), "bearer") ? trim(value) : std::string_view{};
}

std::string_view find_pair(std::string_view pairs, char separator, std::string_view name) {
  while (!pairs.empty()) {
    std::string_view pair = trim(take_until(pairs, separator));
    if (take_until(pair, '=') == name) return pair;
  }
  return {};
}

// A page on another site cannot send this type without the browser asking first, and we never say yes.
Result<Caller> read_guest(const http::Request& request, bool takes_logins) {
  if (!takes_logins) return not_found("Logins exist only on the default domain.");
  std::string_view type = request.header("content-type");
  if (only_reads(request) || equals_ignoring_case(trim(take_until(type, ';')), "application/json")) return Caller{};
  return Error{.kind = ErrorKind::malformed, .message = "This call needs the header Content-Type: application/json."};
}

}  // namespace

std::string_view read_cookie(const http::Request& request, std::string_view name) {
  // A proxy may pass on the several Cookie headers of HTTP/2.
  for (const http::Header& header : request.headers) {
    if (!equals_ignoring_case(header.name, "cookie")) continue;
    if (const std::string_view value = find_pair(header.value, ';', name); !value.empty()) return value;
  }
  return {};
}

Result<Caller> read_caller(const http::Request& request, Access access, bool takes_logins) {
  if (access == Access::anyone) return Caller{};
  if (access == Access::guest) return read_guest(request, takes_logins);

  Caller caller{.key = bearer_key(request)};
  if (caller.key.empty()) {
    if (takes_logins) caller.login = read_cookie(request, kLoginCookie);
    if (caller.login.empty()) {
      return unauthenticated(access == Access::login
                                 ? "This call needs a login."
                                 : "This call needs an API key, as the header Authorization: Bearer KEY, or a login.");
    }
    if (!only_reads(request) && !same_secret(request.header("x-csrf-token"), csrf_token(caller.login))) {
      return forbidden("A login must send the csrf_token of /v1/me as the header X-CSRF-Token.", "X-CSRF-Token");
    }
  }
  if (access != Access::workspace) return caller;

  std::string_view picked = request.header("x-workspace");
  if (picked.empty() && only_reads(request)) picked = find_pair(request.query, '&', kWorkspaceParameter);
  if (picked.empty()) return caller;
  caller.workspace = parse_integer(picked);
  if (caller.workspace > 0) return caller;
  return invalid("X-Workspace", "X-Workspace, or the query parameter workspace, must be a workspace's ID.");
}

}  // namespace curto::api
