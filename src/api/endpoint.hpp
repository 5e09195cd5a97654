#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "http/query.hpp"
#include "http/request.hpp"
#include "http/response.hpp"
#include "model/principal.hpp"

namespace curto::api {

// A call whose key, role and query parameters have been checked.
struct Call {
  const http::Request& request;
  Principal principal;
  // The path's {code}, decoded.
  std::string code;
  http::Query query;
  std::string body;
};

// Any thread may call it, once.
using Reply = std::function<void(Result<http::Response>)>;

// Both run on the API's pool, and may block. The second may return before it replies.
using Handler = std::function<Result<http::Response>(const Call&)>;
using LateHandler = std::function<void(const Call&, Reply)>;
// Runs on the event loop, with no key, so that it answers however busy the pool is.
using InstantHandler = std::function<http::Response()>;

struct Endpoint {
  http::Method method;
  // One segment may be {code}.
  std::string_view path;
  // The least role that may call it.
  Role role = Role::operator_;
  // The query parameters that it takes. Any other is refused.
  std::vector<std::string_view> query;
  std::variant<Handler, LateHandler, InstantHandler> handler;
};

using Endpoints = std::vector<Endpoint>;

}  // namespace curto::api
