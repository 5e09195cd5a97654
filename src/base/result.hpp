#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace curto {

enum class ErrorKind : std::uint8_t {
  malformed,        // could not be parsed
  unauthenticated,  // no key, or an unknown one
  forbidden,        // the role does not allow it
  not_found,
  conflict,  // the name is taken
  too_large,
  invalid,  // parsed, but breaks a rule
  rate_limited,
  unavailable,  // a back end is down, full or too busy: trying again may work
  internal,
};

struct Error {
  ErrorKind kind;
  // For the person who made the call: a sentence that names the cause.
  std::string message;
  // The input at fault, as the API spells it.
  std::string field;
  // For the log alone: what a back end said.
  std::string cause;
  std::chrono::seconds retry_after{};

  // The message and the cause, for an operator.
  [[nodiscard]] std::string describe() const { return cause.empty() ? message : message + " (" + cause + ")"; }
};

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

inline Error invalid(std::string field, std::string message) {
  return {.kind = ErrorKind::invalid, .message = std::move(message), .field = std::move(field)};
}

inline Error unavailable(std::string message, std::string cause = {}) {
  return {.kind = ErrorKind::unavailable, .message = std::move(message), .cause = std::move(cause)};
}

// A value, or the expected failure that stands in its place.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

// Success is `return {};`.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<std::monostate, Error> state_;
};

using Status = Result<void>;

// Whether it worked, without its value.
template <typename T>
Status outcome(const Result<T>& result) {
  return result ? Status{} : result.error();
}

}  // namespace curto
