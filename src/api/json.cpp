#include "api/json.hpp"

#include <fmt/format.h>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>

#include "base/json_values.hpp"
#include "base/text.hpp"

namespace curto::api {
namespace {

constexpr std::size_t kMaxDepth = 32;
// A body of nothing but commas and digits would take twelve times its size.
constexpr std::size_t kMaxParsedBytes = 24 * std::size_t{1024} * 1024;
constexpr std::size_t kMaxShownNameBytes = 100;
constexpr std::size_t kUsualFields = 16;

class BoundedMemory final : public json::memory_resource {
 private:
  void* do_allocate(std::size_t size, std::size_t /*alignment*/) override {
    if (used_ + size > kMaxParsedBytes) throw std::bad_alloc();
    used_ += size;
    return ::operator new(size);
  }
  void do_deallocate(void* memory, std::size_t size, std::size_t /*alignment*/) override {
    used_ -= size;
    ::operator delete(memory);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t used_ = 0;
};

Error malformed(std::string message) { return {.kind = ErrorKind::malformed, .message = std::move(message)}; }

}  // namespace

Result<json::value> parse_json(std::string_view body) {
  // Windows puts a byte-order mark in front of a saved file.
  if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
  if (trim(body).empty()) return malformed("The body is empty. It must be a JSON object.");
  try {
    const json::storage_ptr memory = json::make_shared_resource<BoundedMemory>();
    json::parse_options options;
    options.max_depth = kMaxDepth;
    json::parser parser(memory, options);
    parser.reset(memory);
    boost::system::error_code fault;
    const std::size_t read = parser.write(body, fault);
    if (!fault) return parser.release();
    if (!is_utf8(body)) return malformed("The body is not valid UTF-8.");
    if (fault == json::error::too_deep) return malformed("The JSON is nested deeper than the limit of 32 levels.");
    const bool control = read < body.size() && static_cast<unsigned char>(body[read]) < ' ';
    return malformed(fmt::format("The body is not valid JSON: {} at byte {}.",
                                 control ? "a control character that is not escaped" : fault.message(), read + 1));
  } catch (const std::bad_alloc&) {
    return Error{.kind = ErrorKind::too_large,
                 .message = "The JSON has too many values: the limit is 24 MB once parsed."};
  }
}

http::Response json_response(int status, const json::value& value) {
  return http::make_response(status, "application/json", json::serialize(value));
}

Result<http::Response> empty_response(const Status& done) {
  if (!done) return done.error();
  return http::Response{.status = 204};
}

http::Response items_response(json::array items) {
  json::value body(json::object_kind);
  body.get_object()["items"] = std::move(items);
  return json_response(200, body);
}

http::Response page_response(json::array items, std::string_view next_cursor) {
  json::value body(json::object_kind);
  body.get_object()["items"] = std::move(items);
  body.get_object()["next_cursor"] = text_or_null(next_cursor);
  return json_response(200, body);
}

Fields::Fields(const json::value& value) { open(value); }

Fields::Fields(Result<json::value>&& body) : body_(std::move(body)) {
  if (body_) {
    open(*body_);
  } else {
    refuse(body_.error());
  }
}

void Fields::open(const json::value& value) {
  object_ = value.if_object();
  if (object_ == nullptr) refuse(invalid("", "A JSON object is expected here."));
  known_.reserve(kUsualFields);
}

bool Fields::is_null(std::string_view name) const {
  const json::value* const value = object_ == nullptr ? nullptr : object_->if_contains(name);
  return value != nullptr && value->is_null();
}

const json::value* Fields::any(std::string_view name) {
  known_.push_back(name);
  const json::value* const value = object_ == nullptr ? nullptr : object_->if_contains(name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

const json::value* Fields::find(std::string_view name, json::kind kind, std::string_view described) {
  const json::value* const value = any(name);
  if (value == nullptr || value->kind() == kind) return value;
  refuse(invalid(std::string(name), fmt::format("{} must be {}.", name, described)));
  return nullptr;
}

std::optional<std::string> Fields::text(std::string_view name) {
  const json::value* const value = find(name, json::kind::string, "a string");
  return value == nullptr ? std::nullopt : std::optional(std::string(value->get_string().subview()));
}

std::string Fields::required(std::string_view name) {
  std::optional<std::string> value = text(name);
  if (!value && missing_.empty()) missing_ = name;
  return std::move(value).value_or("");
}

std::optional<std::vector<std::string>> Fields::texts(std::string_view name) {
  const json::value* const value = find(name, json::kind::array, "an array of strings");
  if (value == nullptr) return std::nullopt;
  std::vector<std::string> found;
  for (const json::value& item : value->get_array()) {
    if (!item.is_string()) {
      refuse(invalid(std::string(name), fmt::format("{} must be an array of strings.", name)));
      return std::nullopt;
    }
    found.emplace_back(item.get_string().subview());
  }
  return found;
}

std::optional<std::int64_t> Fields::integer(std::string_view name) {
  const json::value* const value = any(name);
  if (value == nullptr) return std::nullopt;
  // Some languages write every number with a point, as in 301.0.
  boost::system::error_code inexact;
  const auto whole = value->to_number<std::int64_t>(inexact);
  if (!inexact) return whole;
  refuse(invalid(std::string(name), fmt::format("{} must be a whole number.", name)));
  return std::nullopt;
}

std::optional<bool> Fields::boolean(std::string_view name) {
  const json::value* const value = find(name, json::kind::bool_, "true or false");
  return value == nullptr ? std::nullopt : std::optional(value->get_bool());
}

std::optional<Time> Fields::time(std::string_view name) {
  const json::value* const value = find(name, json::kind::string, "an RFC 3339 time, such as \"2040-06-01T12:00:00Z\"");
  if (value == nullptr) return std::nullopt;
  const Result<Time> parsed = parse_time(value->get_string().subview(), name);
  if (!parsed) refuse(parsed.error());
  return parsed ? std::optional(*parsed) : std::nullopt;
}

const json::array* Fields::array(std::string_view name) {
  const json::value* const value = find(name, json::kind::array, "an array");
  return value == nullptr ? nullptr : &value->get_array();
}

Status Fields::finish() const {
  if (!status_) return status_;
  for (const json::key_value_pair& field : *object_) {
    const std::string_view name = field.key();
    if (std::ranges::find(known_, name) != known_.end()) continue;
    const std::string shown(name.size() <= kMaxShownNameBytes ? name : "(too long to show)");
    return invalid(shown, fmt::format("There is no field {}. The fields are {}.", shown, fmt::join(known_, ", ")));
  }
  // Last, since a misspelt name is the likelier cause.
  return missing_.empty() ? Status{} : invalid(std::string(missing_), fmt::format("{} is required.", missing_));
}

void Fields::refuse(Error error) {
  if (status_) status_ = std::move(error);
}

}  // namespace curto::api
