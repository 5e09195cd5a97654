#include "model/rules.hpp"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>

#include "model/path_forwarding.hpp"

namespace curto {
namespace {

std::string chosen(const Rules& rules, const Visitor& visitor) {
  const Variant* const variant = choose_variant(rules, visitor);
  return variant == nullptr ? "none" : variant->destination;
}

TEST(Rules, TheFirstThatFitsWins) {
  const Rules rules{{.devices = {"ios", "android"}, .countries = {"PT"}, .variants = {{1, "phone in Portugal"}}},
                    {.languages = {"pt"}, .variants = {{2, "Portuguese"}}},
                    {.query = {"ref=a b", "vip"}, .variants = {{3, "by query"}}}};
  EXPECT_EQ(chosen(rules, {.system = "iOS", .country = "PT", .accept_language = "pt"}), "phone in Portugal");
  EXPECT_EQ(chosen(rules, {.system = "iOS", .country = "ES"}), "none");
  EXPECT_EQ(chosen(rules, {.accept_language = "PT-br,en;q=0.8"}), "Portuguese");
  EXPECT_EQ(chosen(rules, {.accept_language = "en;q=0.5, pt;q=0.9"}), "Portuguese");
  EXPECT_EQ(chosen(rules, {.accept_language = "en,pt;q=0.9"}), "none");
  EXPECT_EQ(chosen(rules, {.accept_language = "ptx"}), "none");
  EXPECT_EQ(chosen(rules, {.query = "x=1&r%65f=a+b"}), "by query");
  EXPECT_EQ(chosen(rules, {.query = "vip=anything"}), "by query");
  EXPECT_EQ(chosen(rules, {.query = "ref=a&vips"}), "none");
}

TEST(Rules, ASplitFollowsItsWeights) {
  const Rules rules{{.variants = {{1, "a", 3}, {2, "b", 1}}}};
  std::string picks;
  for (std::uint64_t lot = 0; lot < 8; ++lot) picks += chosen(rules, {.lot = lot});
  EXPECT_EQ(picks, "aaabaaab");
}

TEST(Rules, ADestinationKeepsItsNumberThroughAnEdit) {
  const Rules earlier{{.variants = {{1, "a"}, {15, "b"}, {2, "gone"}}}};
  Rules rules{{.variants = {{9, "b"}}}, {.variants = {{0, "new"}, {0, "a"}, {0, "a"}}}};
  number_variants(rules, earlier);
  EXPECT_EQ(rules, (Rules{{.variants = {{15, "b"}}}, {.variants = {{3, "new"}, {1, "a"}, {4, "a"}}}}));
  EXPECT_EQ(rules_from_text(to_text(rules)), rules);
}

TEST(Rules, AMistakeIsNamedByItsPlace) {
  const auto refusal = [](std::string_view json) { return parse_rules(boost::json::parse(json)).error().message; };
  EXPECT_TRUE(refusal(R"([{"countries":["pt"]}])").starts_with("rules[0].countries must"));
  EXPECT_TRUE(refusal(R"([{"devices":["ios"]}])").starts_with("rules[0] needs"));
  EXPECT_TRUE(
      refusal(R"([{"destinations":[{"long_url":"a"},{"weight":2}]}])").starts_with("rules[0].destinations[1] must"));
}

TEST(PathForwarding, AddsToThePathAndKeepsTheRest) {
  EXPECT_EQ(with_extra_path("https://example.com/docs?v=1#top", "a/b%20c"), "https://example.com/docs/a/b%20c?v=1#top");
  EXPECT_EQ(with_extra_path("https://example.com/", "//evil.example/x"), "https://example.com/evil.example/x");
  EXPECT_EQ(with_extra_path("https://example.com/d/", "..a/é#\""), "https://example.com/d/..a/%C3%A9%23%22");
}

TEST(PathForwarding, NeverClimbs) {
  for (const char* extra : {"..", "a/../../b", "%2e%2E/x", ".%2e", "a%2f..%2fb", "a\\..\\b", "a%5c..", "%252e%252e/x",
                            "..;/x", "..%20/x", "...", ".%09./x", "%c0%ae%c0%ae/x", "..%3f", "%2525252e"}) {
    EXPECT_EQ(with_extra_path("https://example.com/docs/", extra), std::nullopt) << extra;
  }
}

}  // namespace
}  // namespace curto
