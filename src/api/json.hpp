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
// An empty cursor ends the list.
http::Response page_response(json::array items, std::string_view next_cursor);

// Reads the fields of one JSON object, and remembers the first thing that is wrong. Each reader returns nothing for a
// field that is absent, null or of the wrong type.
class Fields {
 public:
  explicit Fields(const json::value& value);

  [[nodiscard]] bool is_null(std::string_view name) const;
  std::optional<std::string> text(std::string_view name);
  std::optional<std::vector<std::string>> texts(std::string_view name);
  std::optional<std::int64_t> integer(std::string_view name);
  std::optional<bool> boolean(std::string_view name);
  std::optional<Time> time(std::string_view name);
  const json::array* array(std::string_view name);

  // Also refuses a field that nobody read: ignoring one could, say, leave out a protection that the caller asked for.
  [[nodiscard]] Status finish() const;

 private:
  const json::value* find(std::string_view name, json::kind kind, std::string_view described);
  void refuse(Error error);

  const json::object* object_;
  std::vector<std::string_view> known_;
  Status status_;
};

}  // namespace curto::api
