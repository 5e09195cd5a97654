#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "http/response.hpp"

namespace curto::api {

namespace json = boost::json;

Result<json::value> parse_json(std::string_view body);
http::Response json_response(int status, const json::value& value);
// 204, or the error.
Result<http::Response> empty_response(const Status& done);
// A whole list.
http::Response items_response(json::array items);
// A part of one. An empty cursor ends the list.
http::Response page_response(json::array items, std::string_view next_cursor);

// Reads the fields of one JSON object, and remembers the first thing that is wrong. Each reader returns nothing for a
// field that is absent, null or of the wrong type.
class Fields {
 public:
  explicit Fields(const json::value& value);
  // Takes what parse_json() gave. If that is an error, so is finish().
  explicit Fields(Result<json::value>&& body);
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;

  [[nodiscard]] bool is_null(std::string_view name) const;
  std::optional<std::string> text(std::string_view name);
  // If it is absent, it is empty, and finish() says so.
  std::string required(std::string_view name);
  std::optional<std::vector<std::string>> texts(std::string_view name);
  std::optional<std::int64_t> integer(std::string_view name);
  std::optional<bool> boolean(std::string_view name);
  std::optional<Time> time(std::string_view name);
  const json::array* array(std::string_view name);
  const json::value* any(std::string_view name);

  // Also refuses a field that nobody read: ignoring one could, say, leave out a protection that the caller asked for.
  [[nodiscard]] Status finish() const;

 private:
  const json::value* find(std::string_view name, json::kind kind, std::string_view described);
  void open(const json::value& value);
  void refuse(Error error);

  Result<json::value> body_{json::value()};
  const json::object* object_ = nullptr;
  std::vector<std::string_view> known_;
  std::string_view missing_;
  Status status_;
};

}  // namespace curto::api
