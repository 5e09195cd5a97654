#include "net/request_parser.hpp"

#include <gtest/gtest.h>

#include "http/client_address.hpp"

namespace curto::net {
namespace {

using Progress = RequestParser::Progress;

// Feeds `bytes` in pieces of `step`, as a connection does. Gives each request's path and body, or the refusal's status.
std::string parse_in_pieces(std::string_view bytes, std::size_t step) {
  RequestParser parser;
  std::vector<http::Header> headers;
  std::string unread;
  std::string body;
  std::string seen;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    std::string_view input = unread.append(bytes.substr(at, step));
    for (Progress progress = Progress::done; progress == Progress::done && !input.empty();) {
      http::Request request;
      const bool in_body = parser.body_pending();
      progress = in_body ? parser.parse_body(input, body, 1000) : parser.parse_head(input, request, headers);
      if (progress == Progress::refused) return seen + std::to_string(parser.refusal().status);
      if (progress == Progress::done) seen += in_body ? "=" + std::exchange(body, {}) : std::string(request.path);
    }
    unread = std::string(input);
  }
  return seen;
}

TEST(RequestParser, GivesTheSameHoweverTheBytesAreSplit) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"GET /a?q HTTP/1.1\r\nHost: h\r\n\r\n\r\nGET http://h HTTP/1.0\r\n\r\n", "/a/"},
      {"POST /a HTTP/1.1\r\nHost: h\r\nContent-Length: 5\r\n\r\nhelloGET /b HTTP/1.0\r\n\r\n", "/a=hello/b"},
      {"POST /a HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\nT: v\r\n\r\n"
       "GET /b HTTP/1.0\r\n\r\n",
       "/a=hello/b"},
      {"POST /a HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\nGET /b HTTP/1.0\r\n\r\n", "/a=/b"},
      {"POST /a HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhello\r\n0\r\n\r\n", "/a400"},
      {"GET /a HTTP/1.1\r\nHost: h\r\nX: one\r\n two\r\n\r\n", "400"},
      {"GET /a HTTP/1.1\nHost: h\n\n", "400"},
      {"GET /a HTTP/1.1\r\n\r\n", "400"},
  };
  for (const auto& [bytes, expected] : cases) {
    for (std::size_t step = 1; step <= bytes.size(); ++step) {
      ASSERT_EQ(parse_in_pieces(bytes, step), expected) << bytes << " in pieces of " << step;
    }
  }
}

TEST(RequestParser, TakesAHeadOfExactlyTheLimit) {
  const auto head_of = [](std::size_t size) {
    const std::string start = "GET /a HTTP/1.1\r\nHost: h\r\nX: ";
    return start + std::string(size - start.size() - 4, 'x') + "\r\n\r\n";
  };
  for (const std::size_t step : {1, 1000, 40'000}) {
    EXPECT_EQ(parse_in_pieces(head_of(kMaxHeadBytes), step), "/a") << step;
    EXPECT_EQ(parse_in_pieces(head_of(kMaxHeadBytes + 1), step), "431") << step;
  }
}

TEST(ClientAddress, IsTheRightmostThatIsNotATrustedProxy) {
  const std::vector<IpRange> trusted{*IpRange::parse("127.0.0.0/8"), *IpRange::parse("10.0.0.0/8")};
  const auto client = [&](const std::vector<http::Header>& headers) {
    return http::forwarded_client(*IpAddress::parse("127.0.0.1"), headers, trusted).to_string();
  };
  EXPECT_EQ(client({{"X-Forwarded-For", "192.0.2.1, 203.0.113.7, 10.0.0.5"}}), "203.0.113.7");
  EXPECT_EQ(client({{"x-forwarded-for", "192.0.2.1, 203.0.113.7"}, {"X-Forwarded-For", "10.0.0.5"}}), "203.0.113.7");
  EXPECT_EQ(client({{"X-Forwarded-For", "[2001:db8::1]:443"}}), "2001:db8::1");
  EXPECT_EQ(client({{"X-Forwarded-For", "203.0.113.7:5000"}}), "203.0.113.7");
  EXPECT_EQ(client({{"X-Forwarded-For", "192.0.2.1, unknown, 10.0.0.5"}}), "10.0.0.5");
  EXPECT_EQ(client({{"Forwarded", "for=192.0.2.1"}}), "127.0.0.1");
  EXPECT_FALSE(http::is_trusted(*IpAddress::parse("11.0.0.1"), trusted));
  EXPECT_TRUE(http::is_trusted(*IpAddress::parse("::ffff:10.255.255.255"), trusted));
}

}  // namespace
}  // namespace curto::net
