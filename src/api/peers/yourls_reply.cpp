#include "api/peers/yourls_reply.hpp"

#include <boost/json/serialize.hpp>

#include "base/text.hpp"

namespace curto::api::peers {
namespace {

constexpr std::size_t kMaxCallbackBytes = 128;

void append_xml_text(std::string& out, std::string_view text) {
  while (!text.empty()) {
    // XML has no way to write controls, U+FFFE or U+FFFF.
    const bool is_noncharacter = text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
    const char c = text.front();
    if (is_noncharacter || static_cast<unsigned char>(c) < ' ') {
      out += ' ';
    } else if (c == '<' || c == '>' || c == '&') {
      out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
    } else {
      out += c;
    }
    text.remove_prefix(is_noncharacter ? 3 : 1);
  }
}

void append_xml(std::string& out, std::string_view name, const json::value& value) {
  out.append("<").append(name).append(">");
  if (value.is_object()) {
    for (const auto& field : value.get_object()) append_xml(out, field.key(), field.value());
  } else {
    append_xml_text(out, value.is_string() ? std::string(value.get_string().subview()) : json::serialize(value));
  }
  out.append("</").append(name).append(">");
}

http::Response in_format(const YourlsReply& reply, const Parameters& parameters) {
  const std::string_view format = parameters.text("format");
  if (format == "json" || (format == "jsonp" && !check_callback(parameters))) {
    return json_response(reply.status, reply.fields);
  }
  if (format == "jsonp") {
    return http::make_response(reply.status, "application/javascript; charset=utf-8",
                               std::string(parameters.text("callback")) + "(" + json::serialize(reply.fields) + ")");
  }
  if (format == "xml" || format.empty()) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    append_xml(xml, "root", reply.fields);
    return http::make_response(reply.status, "application/xml; charset=utf-8", std::move(xml));
  }
  const std::string message(reply.fields.at("message").as_string().subview());
  return http::make_response(reply.status, "text/plain; charset=utf-8", reply.simple.empty() ? message : reply.simple);
}

}  // namespace

Status check_callback(const Parameters& parameters) {
  const std::string_view name = parameters.text("callback");
  const auto fits = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("_$.[]").find(c) != std::string_view::npos;
  };
  const bool is_name = !name.empty() && name.size() <= kMaxCallbackBytes && std::ranges::all_of(name, fits);
  if (is_name || parameters.text("format") != "jsonp") return {};
  return invalid("callback", "callback must be a name of letters, digits and _ $ . [ ]");
}

http::Response to_response(const YourlsReply& reply, const Parameters& parameters) {
  http::Response response = in_format(reply, parameters);
  response.add_header("Access-Control-Allow-Origin", "*");
  if (reply.retry_after.count() > 0) response.add_header("Retry-After", std::to_string(reply.retry_after.count()));
  return response;
}

}  // namespace curto::api::peers
