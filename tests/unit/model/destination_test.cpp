#include "model/destination.hpp"

#include <gmock/gmock.h>

#include "model/query_forwarding.hpp"

namespace curto {
namespace {

using ::testing::HasSubstr;

// The stored URL, or the reason for refusing it.
std::string outcome(std::string_view text, bool allow_private = false) {
  const Result<Destination> destination = parse_destination(text, allow_private);
  if (destination) return destination->url;
  EXPECT_EQ(destination.error().field, "long_url");
  EXPECT_EQ(destination.error().kind, ErrorKind::invalid);
  return destination.error().message;
}

std::string repeat(std::string_view text, int times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

TEST(Destination, IsStoredAsBrowsersSerialiseIt) {
  EXPECT_EQ(outcome("https://example.com/a%20b/c d"), "https://example.com/a%20b/c%20d");
  EXPECT_EQ(outcome("https://example.com/c%2B%2B/a+b"), "https://example.com/c%2B%2B/a+b");
  EXPECT_EQ(outcome("https://bücher.example.com/größe#tür"),
            "https://xn--bcher-kva.example.com/gr%C3%B6%C3%9Fe#t%C3%BCr");
  EXPECT_EQ(outcome(" HTTP://Example.COM:80/a\r\nSet-Cookie: b\n"), "http://example.com/aSet-Cookie:%20b");
}

TEST(Destination, HasALimitOnceSerialised) {
  const std::string longest = "https://example.com/" + std::string(16364, 'a');
  EXPECT_EQ(outcome(longest), longest);
  EXPECT_EQ(outcome(longest + "\n"), longest);
  EXPECT_THAT(outcome(longest + "a"), HasSubstr("16,384"));
  EXPECT_THAT(outcome("https://example.com/" + repeat("é", 3000)), HasSubstr("16,384"));
  EXPECT_THAT(outcome(std::string(8'000'000, 'a')), HasSubstr("16,384"));
  EXPECT_THAT(outcome("https://a" + repeat("\u0301\u0323", 4000) + ".com"), HasSubstr("international"));
}

TEST(Destination, GivesADottedHostAScheme) {
  EXPECT_EQ(outcome("example.com"), "https://example.com/");
  EXPECT_EQ(outcome(" www.example.com/a?b=http://c#d"), "https://www.example.com/a?b=http://c#d");
  EXPECT_EQ(outcome("example.com:8443/a"), "https://example.com:8443/a");
  EXPECT_EQ(outcome("example.com?mail=a@b"), "https://example.com/?mail=a@b");
  EXPECT_EQ(outcome("bücher.example.com"), "https://xn--bcher-kva.example.com/");
  EXPECT_EQ(outcome("93.184.216.34/a"), "https://93.184.216.34/a");
}

TEST(Destination, MustBeHttp) {
  for (const char* text :
       {"ftp://example.com/f", "javascript:alert(1)", "java\nscript:a.b", "data:text/html,a.b", "mailto:a@example.com",
        "a@example.com", "org.example.app://open", "org.example.app:open", "//example.com", "/a.html", "../a", "todo",
        "3.14", "see example.com", "example.", "example.com:80@example.org", "localhost:8080"}) {
    EXPECT_THAT(outcome(text, true), HasSubstr("http:// or https://")) << text;
  }
}

TEST(Destination, NamesWhatIsWrong) {
  EXPECT_THAT(outcome(" "), HasSubstr("empty"));
  EXPECT_THAT(outcome("https://"), HasSubstr("no host"));
  EXPECT_THAT(outcome("https://./", true), HasSubstr("no host"));
  EXPECT_THAT(outcome("https://example.com:70000"), HasSubstr("port"));
  EXPECT_THAT(outcome("https://exa mple.com"), HasSubstr("character"));
  EXPECT_THAT(outcome("https://example.com/\xFF"), HasSubstr("UTF-8"));
  EXPECT_THAT(outcome("https://example.com/\xC3\n\xA9"), HasSubstr("UTF-8"));
  EXPECT_THAT(outcome("example.com/\xC3\n\xA9"), HasSubstr("UTF-8"));
  EXPECT_THAT(outcome("https://user:password@example.com", true), HasSubstr("credentials"));
  EXPECT_THAT(outcome("https://example.org@example.com"), HasSubstr("credentials"));
}

TEST(Destination, RefusesSpecialAddressesInAnySpelling) {
  for (const std::string host : {"127.0.0.1",
                                 "127.1",
                                 "2130706433",
                                 "0x7f.1",
                                 "0177.0.0.01",
                                 "127.0.0.1.",
                                 "%31%32%37.0.0.1",
                                 "１２７。０。０。１",
                                 "0",
                                 "10.1.2.3",
                                 "100.64.0.1",
                                 "169.254.1.1",
                                 "172.31.255.255",
                                 "192.0.0.8",
                                 "192.0.2.1",
                                 "192.168.0.1",
                                 "198.19.0.1",
                                 "224.0.0.1",
                                 "255.255.255.255",
                                 "[::]",
                                 "[::1]",
                                 "[::127.0.0.1]",
                                 "[::ffff:10.0.0.1]",
                                 "[::ffff:0:a00:1]",
                                 "[64:ff9b::7f00:1]",
                                 "[64:ff9b:1::1]",
                                 "[2002:c0a8:1::1]",
                                 "[2001::1]",
                                 "[2001:db8::1]",
                                 "[fd00::1]",
                                 "[fe80::1]",
                                 "[fec0::1]",
                                 "[ff02::1]"}) {
    EXPECT_THAT(outcome("http://" + host), HasSubstr("special address")) << host;
    EXPECT_TRUE(parse_destination("http://" + host, true)) << host;
  }
}

TEST(Destination, RefusesInternalNames) {
  for (const std::string host : {"localhost", "LOCALHOST.", "localhost..", "a.localhost", "ⓛocalhost", "wiki", ".wiki",
                                 "printer.local", "db.internal", "nas.home.arpa", "mail.corp", "127.0.0.1.."}) {
    EXPECT_THAT(outcome("http://" + host), HasSubstr("internal name")) << host;
    EXPECT_TRUE(parse_destination("http://" + host, true)) << host;
  }
}

TEST(Destination, AdmitsTheNeighboursOfSpecialHosts) {
  for (const std::string host :
       {"9.255.255.255", "11.0.0.0", "100.128.0.1", "172.32.0.1", "223.255.255.255", "[2606:2800::1]", "[::ffff:b00:1]",
        "[64:ff9b::b00:1]", "[2002:b00:1::1]", "localhost.example.com", "internal.example.com", "10.example.com"}) {
    EXPECT_EQ(outcome("http://" + host), "http://" + host + "/");
  }
}

TEST(Destination, ReportsHostAndPortForComparing) {
  const auto dotted = parse_destination("https://S.Example.org.:443/a", false);
  EXPECT_EQ(dotted->url, "https://s.example.org./a");
  EXPECT_EQ(dotted->host, "s.example.org");
  EXPECT_EQ(dotted->port, std::nullopt);
  const auto bracketed = parse_destination("http://[0::1]:443/a", true);
  EXPECT_EQ(bracketed->host, "[::1]");
  EXPECT_EQ(bracketed->port, 443);
}

std::string location(std::string_view destination, std::string_view query) {
  std::string out = "Location: ";
  append_location(out, "https://example.com" + std::string(destination), query);
  return out.substr(std::string_view("Location: https://example.com").size());
}

TEST(QueryForwarding, AppendsTheRawQueryBeforeTheFragment) {
  EXPECT_EQ(location("/p", "my%20key=1&a.b=2"), "/p?my%20key=1&a.b=2");
  EXPECT_EQ(location("/p", "c[]=2&c[]=1"), "/p?c[]=2&c[]=1");
  EXPECT_EQ(location("/p", "a=%zz&&b=\"'<|>+&"), "/p?a=%zz&&b=\"'<|>+&");
  EXPECT_EQ(location("/p", ""), "/p");
  EXPECT_EQ(location("/p?flag#top", ""), "/p?flag#top");
  EXPECT_EQ(location("/p?flag#top", "x&y="), "/p?flag&x&y=#top");
  EXPECT_EQ(location("/p?", "x"), "/p?x");
  EXPECT_EQ(location("/p?why?", "x"), "/p?why?&x");
  EXPECT_EQ(location("/#/route?x=1", "x=2"), "/?x=2#/route?x=1");
}

TEST(QueryForwarding, KeepsTheDestinationsOwnPairs) {
  EXPECT_EQ(location("/p?utm_source=own", "utm_source=mail&n=1"), "/p?utm_source=own&n=1");
  EXPECT_EQ(location("/p?a%5B%5D=1&b", "a[]=2&%62=3&b&B=4&bb=5"), "/p?a%5B%5D=1&b&B=4&bb=5");
  EXPECT_EQ(location("/p?a=1#top", "a=2"), "/p?a=1#top");
}

TEST(QueryForwarding, EncodesWhatCannotStandInAHeader) {
  EXPECT_EQ(location("/p", std::string_view("a=é #\r\nB: \x7F\0", 13)), "/p?a=%C3%A9%20%23%0D%0AB:%20%7F%00");
}

TEST(QueryForwarding, HandlesThousandsOfPairsOnBothSides) {
  std::string own = "/p?k";
  std::string visitor = "k";
  std::string added;
  for (int i = 0; i < 5000; ++i) {
    const std::string pair = "&" + std::to_string(i);
    visitor += pair;
    (i % 2 == 0 ? own : added) += pair;
  }
  EXPECT_EQ(location(own, visitor), own + added);
}

TEST(QueryForwarding, KnowsSignedDestinations) {
  for (const std::string query : {"X-Amz-Date=1&X-Amz-Signature=ab", "Expires=1&Signature=ab", "sv=1&sig=ab#top",
                                  "x-goog-signature=ab", "%73ig=ab", "hmac=ab", "s=0123456789abcdef0123456789abcdef"}) {
    EXPECT_TRUE(is_signed("https://example.com/p?" + query)) << query;
  }
  for (const std::string rest : {"", "/sig=1", "?design=1", "?q=signature", "?signup=1", "?s=shoes", "#a?sig=1"}) {
    EXPECT_FALSE(is_signed("https://example.com/p" + rest)) << rest;
  }
}

}  // namespace
}  // namespace curto
