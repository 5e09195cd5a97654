#include "net/request_parser.hpp"

#include <fmt/core.h>
#include <boost/beast/http/basic_parser.hpp>

#include "base/text.hpp"
#include "http/problem.hpp"

namespace curto::net {
namespace {

namespace beast = boost::beast;
using Field = beast::http::field;
using Fault = beast::http::error;
using Progress = RequestParser::Progress;

http::Method to_method(beast::http::verb verb) {
  using Verb = beast::http::verb;
  switch (verb) {
    case Verb::get:
      return http::Method::get;
    case Verb::head:
      return http::Method::head;
    case Verb::post:
      return http::Method::post;
    case Verb::put:
      return http::Method::put;
    case Verb::patch:
      return http::Method::patch;
    case Verb::delete_:
      return http::Method::delete_;
    case Verb::options:
      return http::Method::options;
    default:
      return http::Method::other;
  }
}

std::string explain(const beast::error_code& fault) {
  switch (static_cast<Fault>(fault.value())) {
    case Fault::bad_method:
      return "The request does not start with a method. This port speaks plain HTTP.";
    case Fault::bad_target:
      return "The request's target is empty, or has a space or a control character.";
    case Fault::bad_version:
      return "The request line must end with HTTP/1.0 or HTTP/1.1 and CRLF.";
    case Fault::bad_line_ending:
      return "A line of the request does not end with CRLF.";
    case Fault::bad_field:
      return "A header's name is malformed.";
    case Fault::bad_value:
      return "A header's value is malformed, has a control character or does not end with CRLF.";
    case Fault::bad_obs_fold:
      return "A header is folded over several lines.";
    case Fault::bad_content_length:
      return "Content-Length is not a number, or conflicts with Transfer-Encoding.";
    case Fault::multiple_content_length:
      return "The request has conflicting Content-Length headers.";
    case Fault::bad_transfer_encoding:
      return "Transfer-Encoding must be chunked, once, and without Content-Length.";
    case Fault::bad_chunk:
    case Fault::bad_chunk_extension:
      return "A chunk of the chunked body is malformed.";
    default:
      return fmt::format("The request is malformed: {}.", fault.message());
  }
}

}  // namespace

class RequestParser::Beast final : public beast::http::basic_parser<true> {
 public:
  Beast(std::string_view input, http::Request& request, std::vector<http::Header>& headers)
      : input_(input), request_(&request), headers_(&headers) {
    header_limit(kMaxHeadBytes);
    body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  std::string_view target;
  std::string_view expectation;
  int version = 0;
  int hosts = 0;
  std::string* body = nullptr;

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  void on_request_impl(beast::http::verb verb, Text /*method*/, Text sent_target, int sent_version,
                       Code& /*fault*/) override {
    request_->method = to_method(verb);
    target = sent_target;
    version = sent_version;
  }

  void on_field_impl(Field field, Text name, Text value, Code& fault) override {
    if (body != nullptr) return;  // a trailer
    // Beast unfolds a folded header into a buffer that is about to go.
    if (!value.empty() && (std::less<>()(value.data(), input_.data()) || std::less<>()(&input_.back(), value.data()))) {
      fault = Fault::bad_obs_fold;
      return;
    }
    headers_->push_back({name, value});
    switch (field) {
      case Field::host:
        request_->host = value;
        ++hosts;
        break;
      case Field::user_agent:
        request_->user_agent = value;
        break;
      case Field::referer:
        request_->referrer = value;
        break;
      case Field::expect:
        expectation = value;
        break;
      case Field::transfer_encoding:
        if (!equals_ignoring_case(value, "chunked") || version == 10) fault = Fault::bad_transfer_encoding;
        break;
      case Field::unknown:
        request_->prefetch |= is_prefetch(name, value);
        break;
      default:
        break;
    }
  }

  static bool is_prefetch(std::string_view name, std::string_view value) {
    return (equals_ignoring_case(name, "sec-purpose") || equals_ignoring_case(name, "purpose") ||
            equals_ignoring_case(name, "x-moz")) &&
           equals_ignoring_case(value.substr(0, 8), "prefetch");
  }

  std::size_t on_body_impl(Text bytes, Code& /*fault*/) override {
    body->append(bytes.data(), bytes.size());
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text bytes, Code& fault) override {
    return on_body_impl(bytes, fault);
  }

  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/, Code& /*fault*/) override {}
  void on_header_impl(Code& /*fault*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, Code& /*fault*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, Code& /*fault*/) override {}
  void on_finish_impl(Code& /*fault*/) override {}

  // Used only while the head is parsed.
  std::string_view input_;
  http::Request* request_;
  std::vector<http::Header>* headers_;
};

RequestParser::RequestParser() : beast_(std::make_unique<std::optional<Beast>>()) {}
RequestParser::~RequestParser() = default;

Progress RequestParser::parse_head(std::string_view& input, http::Request& request,
                                   std::vector<http::Header>& headers) {
  // Some clients send an empty line after a body.
  for (; input.starts_with("\r\n"); searched_ = 0) input.remove_prefix(2);
  if (input.size() < 2) return Progress::needs_more;

  // A head that trickles in is parsed again only when an empty line may have come, or it would take quadratic time.
  if (searched_ > 0 && input.size() < kMaxHeadBytes) {
    const std::string_view fresh = input.substr(searched_ - 2);
    searched_ = input.size();
    const auto has = [&](std::string_view part) { return fresh.find(part) != std::string_view::npos; };
    if (!has("\n\r\n") && !has("\n\n")) return Progress::needs_more;
  }

  headers.clear();
  Beast& parser = beast_->emplace(input, request, headers);
  beast::error_code fault;
  const std::size_t used = parser.put(boost::asio::buffer(input.data(), std::min(input.size(), kMaxHeadBytes)), fault);
  if (fault == Fault::need_more && input.size() < kMaxHeadBytes) {
    if (input.find("\n\n") != std::string_view::npos) return refuse(400, explain(Fault::bad_line_ending));
    searched_ = input.size();
    return Progress::needs_more;
  }
  if (fault == Fault::need_more || fault == Fault::header_limit) {
    return refuse(431, "The request's head is larger than the limit of 32 KB.");
  }
  if (fault) return refuse(400, explain(fault));

  input.remove_prefix(used);
  searched_ = 0;
  request.headers = headers;
  body_pending_ = !parser.is_done();
  keep_alive_ = parser.keep_alive();
  is_http_1_0_ = parser.version == 10;
  expects_continue_ = !parser.expectation.empty() && !is_http_1_0_;
  return check_head(request);
}

Progress RequestParser::check_head(http::Request& request) {
  const Beast& parser = **beast_;
  if (parser.hosts > 1 || (parser.hosts == 0 && !is_http_1_0_)) {
    return refuse(400, "The request must have exactly one Host header.");
  }
  if (expects_continue_ && !equals_ignoring_case(parser.expectation, "100-continue")) {
    return refuse(417, "Expect can only be 100-continue.");
  }
  std::string_view target = parser.target;
  if (!target.starts_with('/')) {
    const std::string_view scheme = take_until(target, ':');
    if (!(equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https")) || !target.starts_with("//")) {
      return refuse(400, "The request's target must be a path or an http URL.");
    }
    request.host = target.substr(2, target.find_first_of("/?", 2) - 2);
    target.remove_prefix(2 + request.host.size());
  }
  request.path = take_until(target, '?');
  request.query = target;
  if (request.path.empty()) request.path = "/";
  return Progress::done;
}

Progress RequestParser::parse_body(std::string_view& input, std::string& body, std::size_t limit) {
  Beast& parser = **beast_;
  parser.body = &body;
  parser.eager(true);
  beast::error_code fault;
  const std::uint64_t announced = parser.content_length().value_or(0);
  // Beast asserts when it is resumed inside the last chunk with less than that chunk's five bytes.
  const std::size_t least = parser.chunked() ? std::string_view("0\r\n\r\n").size() : 1;
  if (body_pending_ && input.size() >= least && announced <= limit) {
    input.remove_prefix(parser.put(boost::asio::buffer(input.data(), input.size()), fault));
  }
  if (std::max<std::uint64_t>(announced, body.size()) > limit) {
    const std::string shown =
        limit >= 1U << 20U ? fmt::format("{} MB", limit >> 20U) : fmt::format("{} KB", limit >> 10U);
    return refuse(413, fmt::format("The request's body is larger than the limit of {}.", shown));
  }
  if (fault && fault != Fault::need_more) return refuse(400, explain(fault));
  body_pending_ = !parser.is_done();
  if (!body_pending_) return Progress::done;
  if (input.size() > kMaxHeadBytes)
    return refuse(431, "A chunk's header or trailer is larger than the limit of 32 KB.");
  return Progress::needs_more;
}

Progress RequestParser::refuse(int status, std::string cause) {
  refusal_status_ = status;
  refusal_cause_ = std::move(cause);
  keep_alive_ = false;
  return Progress::refused;
}

http::Response RequestParser::refusal() const { return http::problem(refusal_status_, refusal_cause_); }

}  // namespace curto::net
