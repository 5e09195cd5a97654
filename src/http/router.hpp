#pragma once

#include <optional>
#include <string_view>

#include "http/request.hpp"

namespace curto::http {

// Whether `path` fits `pattern`, of which one segment may be {named}. Returns that segment as it was sent.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path);

// What serves GET also serves HEAD.
constexpr bool serves(Method offered, Method asked) {
  return offered == asked || (offered == Method::get && asked == Method::head);
}

std::string_view to_string(Method method);

}  // namespace curto::http
