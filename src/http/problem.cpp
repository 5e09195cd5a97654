#include "http/problem.hpp"

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "base/log.hpp"
#include "http/status.hpp"

namespace curto::http {
namespace {

namespace json = boost::json;

int status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::malformed:
      return 400;
    case ErrorKind::unauthenticated:
      return 401;
    case ErrorKind::forbidden:
      return 403;
    case ErrorKind::not_found:
      return 404;
    case ErrorKind::conflict:
      return 409;
    case ErrorKind::too_large:
      return 413;
    case ErrorKind::invalid:
      return 422;
    case ErrorKind::rate_limited:
      return 429;
    case ErrorKind::unavailable:
      return 503;
    case ErrorKind::internal:
      break;
  }
  return 500;
}

json::object describe(int status, std::string_view detail) {
  return {{"type", "about:blank"}, {"title", reason_phrase(status)}, {"status", status}, {"detail", detail}};
}

Response to_response(int status, const json::object& details, std::chrono::seconds retry_after) {
  Response response = make_response(status, "application/problem+json", json::serialize(details));
  if (status == 401) response.add_header("WWW-Authenticate", "Bearer");
  if (status == 429 || status == 503) {
    response.add_header("Retry-After", std::to_string(std::max<std::int64_t>(1, retry_after.count())));
  }
  return response;
}

}  // namespace

json::object problem_json(const Error& error) {
  static log::Throttle throttle;
  if (!error.cause.empty() && throttle.due()) log::warning("A request failed: {}", error.describe());
  json::object details = describe(status_of(error.kind), error.message);
  if (!error.field.empty()) details["field"] = error.field;
  if (error.retry_after.count() > 0) details["retry_after"] = error.retry_after.count();
  return details;
}

Response problem(const Error& error) {
  return to_response(status_of(error.kind), problem_json(error), error.retry_after);
}

Response problem(int status, std::string_view detail) { return to_response(status, describe(status, detail), {}); }

}  // namespace curto::http
