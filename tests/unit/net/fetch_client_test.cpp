#include "net/fetch_client.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "base/descriptor.hpp"
#include "support/silent_server.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

IpAddress address(std::string_view text) { return IpAddress::parse(text).value(); }

// Gives one answer to every request, on one address of loopback.
class Site {
 public:
  Site(const char* host, const std::string& head) {
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {inet_addr(host)}};
    auto* const generic = reinterpret_cast<sockaddr*>(&place);
    socklen_t size = sizeof place;
    if (bind(socket_.get(), generic, size) != 0 || listen(socket_.get(), 8) != 0 ||
        getsockname(socket_.get(), generic, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    port_ = ntohs(place.sin_port);
    thread_ = std::jthread([this, reply = "HTTP/1.1 " + head + "\r\nConnection: close\r\n\r\nhello"] { serve(reply); });
  }
  ~Site() { shutdown(socket_.get(), SHUT_RDWR); }

  [[nodiscard]] std::string url(const std::string& name) const {
    return "http://" + name + ":" + std::to_string(port_);
  }
  [[nodiscard]] int visits() const { return visits_; }
  [[nodiscard]] bool saw_secret() const { return saw_secret_; }

 private:
  void serve(const std::string& reply) {
    while (const Descriptor visitor{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      ++visits_;
      std::string request(4096, '\0');
      std::ignore = read(visitor.get(), request.data(), request.size());
      if (request.find("secret") != std::string::npos) saw_secret_ = true;
      send(visitor.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  }

  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  int port_ = 0;
  std::atomic<int> visits_ = 0;
  std::atomic<bool> saw_secret_ = false;
  std::jthread thread_;
};

// 127.0.0.1 plays the public internet, and 127.0.0.2 a private host.
FetchPolicy policy() {
  return {.allowed = {IpRange::parse("127.0.0.1").value()}, .resolver = [](const std::string& host) {
            if (host == "both.example.com") return std::vector{address("127.0.0.2"), address("127.0.0.1")};
            if (host == "none.example.com") return std::vector<IpAddress>{};
            return std::vector{address(host == "public.example.com" ? "127.0.0.1" : "127.0.0.2")};
          }};
}

TEST(FetchPolicy, AdmitsOnlyPublicAndAllowedAddresses) {
  for (const char* special : {"0.0.0.0", "10.1.2.3", "127.0.0.2", "169.254.169.254", "100.64.0.1", "::1", "fd00::1",
                              "fe80::1", "::ffff:192.168.0.1", "64:ff9b::a00:1"}) {
    EXPECT_FALSE(policy().admits(address(special))) << special;
    EXPECT_TRUE(FetchPolicy::any_address().admits(address(special))) << special;
  }
  EXPECT_TRUE(FetchPolicy{}.admits(address("93.184.216.34")));
  EXPECT_FALSE(FetchPolicy{}.admits(address("127.0.0.1")));
  EXPECT_FALSE(FetchPolicy{}.check_url("http://localhost/", "url"));
  EXPECT_FALSE(policy().check_url("http://[::1]/", "url"));
  EXPECT_FALSE(policy().check_url("ftp://example.com/", "url"));
}

TEST(FetchClient, NeverConnectsToAnAddressThatIsRefused) {
  const Site hidden("127.0.0.2", "200 OK");
  FetchClient client(policy());
  for (const char* name : {"private.example.com", "127.0.0.2", "[::ffff:127.0.0.2]"}) {
    const Site front("127.0.0.1", "302 Found\r\nLocation: " + hidden.url(name));
    for (const std::string& url : {hidden.url(name), front.url("public.example.com")}) {
      const Result<FetchResponse> response = client.fetch({.url = url, .redirects = 1});
      ASSERT_FALSE(response) << url;
      EXPECT_EQ(response.error().message.find("127"), std::string::npos);
      EXPECT_EQ(response.error().kind, ErrorKind::invalid) << name;
    }
    EXPECT_EQ(front.visits(), 1);
  }
  EXPECT_EQ(hidden.visits(), 0);
  EXPECT_FALSE(client.fetch({.url = hidden.url("none.example.com")}));
  EXPECT_TRUE(FetchClient(FetchPolicy::any_address()).fetch({.url = hidden.url("127.0.0.2")}));
}

TEST(FetchClient, PassesOverARefusedAddressToAnAdmittedOne) {
  const Site site("127.0.0.1", "200 OK");
  const Result<FetchResponse> response = FetchClient(policy()).fetch({.url = site.url("both.example.com")});
  ASSERT_TRUE(response) << response.error().message;
  EXPECT_EQ(response->body, "hello");
}

TEST(FetchClient, JudgesANameAgainWhenItsAddressChanges) {
  const Site site("127.0.0.1", "302 Found\r\nLocation: /again");
  FetchPolicy changing = policy();
  changing.resolver = [asked = 0](const std::string& /*host*/) mutable {
    return std::vector{address(asked++ == 0 ? "127.0.0.1" : "127.0.0.2")};
  };
  const Result<FetchResponse> response =
      FetchClient(changing).fetch({.url = site.url("a.example.com"), .redirects = 3});
  ASSERT_FALSE(response);
  EXPECT_EQ(response.error().kind, ErrorKind::invalid);
  EXPECT_EQ(site.visits(), 1);
}

TEST(FetchClient, KeepsHeadersToTheFirstHopAndBoundsTheBody) {
  const Site home("127.0.0.1", "200 OK");
  const Site front("127.0.0.1", "302 Found\r\nLocation: " + home.url("public.example.com"));
  const Result<FetchResponse> response = FetchClient(policy()).fetch(
      {.url = front.url("public.example.com"), .headers = {"Authorization: secret"}, .redirects = 1, .max_bytes = 4});
  ASSERT_TRUE(response);
  EXPECT_EQ(response->body, "hell");
  EXPECT_TRUE(response->truncated);
  EXPECT_TRUE(front.saw_secret());
  EXPECT_FALSE(home.saw_secret());
}

TEST(FetchClient, GivesUpOnSilenceAtItsTimeoutAndWhenItIsDestroyed) {
  const testing::SilentServer silent;
  int failures = 0;
  {
    FetchClient client(policy());
    client.start({.url = "http://" + silent.address(), .timeout = 1h},
                 [&](const Result<FetchResponse>& response) { failures += response ? 0 : 1; });
    const Result<FetchResponse> response = client.fetch({.url = "http://" + silent.address(), .timeout = 50ms});
    ASSERT_FALSE(response);
    EXPECT_EQ(response.error().message, "The host did not finish its answer within 0.05 seconds.");
  }
  EXPECT_EQ(failures, 1);
}

}  // namespace
}  // namespace curto
