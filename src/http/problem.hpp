#pragma once

#include <string_view>

#include "base/result.hpp"
#include "http/response.hpp"

namespace boost::json {
class object;
}

// RFC 9457 problem details. This is the one place where an error becomes an HTTP status.
namespace curto::http {

// An error's cause is for operators: it goes to the log, not to the client.
boost::json::object problem_json(const Error& error);
Response problem(const Error& error);

// For faults of the protocol itself, which no service reports.
Response problem(int status, std::string_view detail);

}  // namespace curto::http
