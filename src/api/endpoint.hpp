#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "http/handler.hpp"
#include "http/query.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "http/router.hpp"
#include "model/principal.hpp"

namespace curto::api {

// For an endpoint that reads its own body, and so may run for long.
struct Upload {
  std::shared_ptr<http::Call> call;
  // Whether the key or login may still make the call. Blocks.
  std::function<Status()> check_again;
};

// A call whose key or login, role and query parameters have been checked.
struct Call {
  const http::Request& request;
  Principal principal;
  http::Query query;
  std::string body;
  http::PathParameters parameters;
  Upload upload;

  // The path's {name}, decoded. Empty if it is not UTF-8 or has a control character.
  [[nodiscard]] std::string parameter(std::string_view name) const;
  // The same as a number, or 0, which nothing has, if it is none.
  [[nodiscard]] std::int64_t id(std::string_view name = "id") const;
};

using Answer = Result<http::Response>;
// Any thread may call it, once.
using Reply = std::function<void(Answer)>;

// Both run on the API's pool, and may block. The second may return before it replies.
using Handler = std::function<Answer(const Call&)>;
using LateHandler = std::function<void(const Call&, Reply)>;
// Runs on the event loop, with no key, so that it answers however busy the pool is.
using InstantHandler = std::function<http::Response()>;

// Binds a handler's first parameter to `context`, which must outlive it.
template <typename Context>
Handler with(std::type_identity_t<Context>& context, Answer (*handler)(Context&, const Call&)) {
  return std::bind_front(handler, std::ref(context));
}

// Who may call an endpoint. For the last three, a body may have 16 KB instead of 8 MB, and the role is not looked at.
enum class Access : std::uint8_t {
  workspace,  // a key, or a login in a workspace that it picks
  install,    // a key, or a login in no workspace, whose role is then operator or viewer
  login,      // such a login, but no key
  guest,      // anyone on the default domain, with an empty principal; a body must be sent as JSON
  anyone,     // anyone on any domain, with an empty principal
};

struct Endpoint {
  http::Method method;
  // Segments may be {named}. Where two endpoints fit a call, the first one gets it.
  std::string_view path;
  // The least role that may call it.
  Role role = Role::operator_;
  // The query parameters that it takes. Any other is refused.
  std::vector<std::string_view> query;
  std::variant<Handler, LateHandler, InstantHandler> handler;
  Access access = Access::workspace;
  // For callers that are not ours to correct.
  bool ignores_unknown_query = false;
  // For Access::anyone with credentials of another kind: a check on the event loop, before any body is read.
  std::function<Status(const http::Request&)> own_check;
  std::optional<std::size_t> own_body_limit;
  // Its handler starts before the body is read, and takes it a piece at a time from Call::upload.
  bool reads_own_body = false;
};

using Endpoints = std::vector<Endpoint>;

}  // namespace curto::api
