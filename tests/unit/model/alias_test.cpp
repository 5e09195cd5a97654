#include "model/alias.hpp"

#include <gmock/gmock.h>

#include "model/code_generator.hpp"

namespace curto {
namespace {

using ::testing::HasSubstr;

// The alias, or the reason for refusing it.
std::string parsed(std::string_view text) {
  const Result<std::string> alias = parse_alias(text);
  if (alias) return *alias;
  EXPECT_EQ(alias.error().field, "custom_alias");
  return alias.error().message;
}

std::string verdict(std::string_view alias) {
  const std::vector<std::string> names{"PayPal", "Acme Bank", "Тинькофф"};
  const Status status = AliasPolicy(names).check(alias);
  return status ? "allowed" : status.error().message;
}

TEST(Alias, KeepsWhatWasChosen) {
  for (const char* text :
       {"a", "007", "Spring_Sale", "docs/api", "docs/", "v1.2", "c++/faq", "go!", ":)", "50% off", "...", "🍕",
        "👩‍👩‍👧", "\U0001FAE9", "日本語", "مرحبا", "administration", "a/v1", "api"}) {
    EXPECT_EQ(parsed(text), text);
  }
  EXPECT_EQ(parsed("cafe\u0301"), "caf\u00E9");
}

TEST(Alias, HasUpTo255Characters) {
  std::string longest;
  for (int i = 0; i < 255; ++i) longest += "🍕";
  EXPECT_EQ(parsed(longest), longest);
  EXPECT_THAT(parsed(longest + "a"), HasSubstr("255"));
  EXPECT_THAT(parsed(std::string(8'000'000, 'a')), HasSubstr("255"));
  EXPECT_THAT(parsed(""), HasSubstr("empty"));
}

TEST(Alias, MustSurviveTheWayToTheServer) {
  EXPECT_THAT(parsed("a\xFF"), HasSubstr("UTF-8"));
  for (const char* text : {"a\r\nb", "a\x7F", "a\u0085", "a\u2028", "a\u200Fb"}) {
    EXPECT_THAT(parsed(text), HasSubstr("control")) << text;
  }
  EXPECT_THAT(parsed("a\u0378"), HasSubstr("assigned"));
  EXPECT_THAT(parsed("menu+"), HasSubstr("preview"));
  for (const char* text : {"/a", "a//b"}) EXPECT_THAT(parsed(text), HasSubstr("slash")) << text;
  for (const char* text : {".", "..", "a/./b", "a/..", "../"}) EXPECT_THAT(parsed(text), HasSubstr("segment")) << text;
}

TEST(Alias, IsNeverAPathOfTheService) {
  for (const char* text : {"v1", "V1/links", "links", "Admin/", "health.", "health/ready", "metrics", "rest/v3",
                           "yourls-api.php", "robots.txt", "favicon.ico", ".well-known/a", "lin\u212As"}) {
    EXPECT_TRUE(is_service_path(text)) << text;
    EXPECT_THAT(parsed(text), HasSubstr("reserved")) << text;
  }
}

TEST(AliasPolicy, AllowsOrdinaryAliases) {
  for (const char* alias :
       {"menu",     "sale",      "docs/api",    "api-days",   "vi",        "Scunthorpe", "classic",   "assessment",
        "cocktail", "moby-dick", "essex",       "shiitake",   "sushitime", "snigger",    "therapist", "analytics",
        "spices",   "pakistan",  "computation", "galaxy-a55", "455",       "cum-laude",  "acme",      "paypals",
        "pay",      "café",      "日本語",      "🍕",         "❤️",         ":)",         "меню"}) {
    EXPECT_EQ(verdict(alias), "allowed") << alias;
  }
}

TEST(AliasPolicy, RefusesReservedWordsAndTheirLookAlikes) {
  for (const char* alias : {"api", "API", "api/v2", "login", "Login.", "l0gin", "Iogin", "1ogin", "adrnin", "ädmin",
                            "\u0430dmin", "ａｄｍｉｎ", "ad\u200Bmin", "HEAL\u0422H"}) {
    EXPECT_THAT(verdict(alias), HasSubstr("reserved word")) << alias;
  }
}

TEST(AliasPolicy, RefusesOffensiveWords) {
  for (const char* alias : {"fuck", "whatthefuck", "oh-shit", "OhShitNo", "a/SHIT", "sHiT", "sh1t", "shit2027", "5hit",
                            "fu\u0441k", "fu\u200Dck"}) {
    EXPECT_THAT(verdict(alias), HasSubstr("offensive")) << alias;
  }
}

TEST(AliasPolicy, RefusesProtectedNamesAndTheirLookAlikes) {
  for (const char* alias : {"paypal", "PAYPAL", "paypa1", "paypaI", "p\u0430yp\u0430l", "pay-pal", "my/PayPal-login"}) {
    EXPECT_THAT(verdict(alias), HasSubstr("protected name \"PayPal\"")) << alias;
  }
  EXPECT_THAT(verdict("acrnebank"), HasSubstr("Acme Bank"));
  for (const char* alias : {"тинькофф", "ТИНЬКОФФ"}) EXPECT_THAT(verdict(alias), HasSubstr("Тинькофф")) << alias;
}

TEST(AliasPolicy, RefusesWhatCannotBeSeen) { EXPECT_THAT(verdict("\u200B"), HasSubstr("visible")); }

TEST(GeneratedCode, IsOffensiveWhereverTheWordStands) {
  for (const char* code : {"FuCk9Qx", "x9sh1tQ", "Qx9wA55", "Qx51utW", "xDiCkx9"}) {
    EXPECT_TRUE(spells_offensive_word(code)) << code;
  }
  for (const char* code : {"aB3dE7x", "0000000", "Qx9wshi"}) EXPECT_FALSE(spells_offensive_word(code)) << code;
}

TEST(GeneratedCode, IsRarelyOffensive) {
  CodeGenerator generator("0123456789abcdef");
  int skipped = 0;
  for (LinkId id = 1; id <= 10'000; ++id) skipped += spells_offensive_word(generator.code_for(id, 7)) ? 1 : 0;
  EXPECT_GT(skipped, 0);
  EXPECT_LT(skipped, 200);
}

}  // namespace
}  // namespace curto
