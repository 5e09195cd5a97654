#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace curto::http {

// Takes the next piece of a streamed body, from any thread. An empty piece ends the body; an error cuts the
// connection, so that the client cannot take a part for the whole.
using PieceSink = std::function<void(Result<std::string>)>;

struct Response {
  int status = 200;
  // Whole lines, each with its CRLF. The server adds the length, the date and Connection.
  std::string headers;
  std::string body;
  // Where set, the body is streamed: this is called, on the event loop, each time the client is ready for more.
  std::function<void(PieceSink)> stream;

  // A line break in `value` is a bug, and throws.
  Response& add_header(std::string_view name, std::string_view value);
};

// No cache may keep it.
Response make_response(int status, std::string_view content_type, std::string body);

}  // namespace curto::http
