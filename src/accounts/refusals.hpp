#pragma once

#include <string>

#include "base/result.hpp"
#include "model/principal.hpp"

namespace curto {

inline Error unauthenticated(std::string message, std::string field = {}) {
  return {.kind = ErrorKind::unauthenticated, .message = std::move(message), .field = std::move(field)};
}

inline Error forbidden(std::string message, std::string field = {}) {
  return {.kind = ErrorKind::forbidden, .message = std::move(message), .field = std::move(field)};
}

inline Error not_found(std::string message) { return {.kind = ErrorKind::not_found, .message = std::move(message)}; }

inline Error conflict(std::string message, std::string field = {}) {
  return {.kind = ErrorKind::conflict, .message = std::move(message), .field = std::move(field)};
}

// Whether it worked, without its value.
template <typename T>
Status outcome(const Result<T>& result) {
  return result ? Status{} : result.error();
}

inline Status need_role(const Principal& principal, Role least) {
  if (principal.role >= least) return {};
  const std::string needed = "This call needs the role " + std::string(to_string(least));
  if (principal.workspace == 0) return forbidden(needed + ".");
  return forbidden(needed + (principal.key ? ", and the key has the role " : ", and you have the role ") +
                   std::string(to_string(principal.role)) + ".");
}

}  // namespace curto
