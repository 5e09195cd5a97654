#include "http/response.hpp"

#include <stdexcept>

namespace curto::http {

Response& Response::add_header(std::string_view name, std::string_view value) {
  if (value.find_first_of("\r\n") != std::string_view::npos) throw std::logic_error("a line break in a header");
  headers.append(name).append(": ").append(value).append("\r\n");
  return *this;
}

Response make_response(int status, std::string_view content_type, std::string body) {
  Response response{.status = status, .body = std::move(body)};
  response.add_header("Content-Type", content_type);
  response.headers += "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n";
  return response;
}

}  // namespace curto::http
