#include "model/code.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "model/code_generator.hpp"

namespace curto {
namespace {

std::string decoded(std::string_view raw) {
  std::string code = "left over";
  return decode_code(raw, code) ? code : "refused";
}

std::string matched(std::string_view asked, const std::vector<std::string_view>& codes, bool are_aliases = true) {
  std::vector<Candidate> candidates;
  candidates.reserve(codes.size());
  for (const std::string_view code : codes) candidates.push_back({code, are_aliases});
  const auto index = match_code(asked, candidates);
  return index ? std::string(codes.at(*index)) : "none";
}

TEST(Code, IsDecodedAndNormalised) {
  EXPECT_EQ(decoded("aB3dE7x"), "aB3dE7x");
  EXPECT_EQ(decoded("%F0%9F%8D%95"), "🍕");
  EXPECT_EQ(decoded("🍕"), "🍕");
  EXPECT_EQ(decoded("cafe%CC%81"), "caf\u00E9");
  EXPECT_EQ(decoded("a%2fb/c%20d+"), "a/b/c d+");
  EXPECT_EQ(decoded("100%"), "100%");
  EXPECT_EQ(decoded("%2541"), "%41");
}

TEST(Code, CannotBeJustAnything) {
  for (const char* raw : {"", "%FF", "%C0%AF", "%ED%A0%80", "a%00", "a%0d%0a", "a%7F", "a%C2%85", "a\tb"}) {
    EXPECT_EQ(decoded(raw), "refused") << raw;
  }
  EXPECT_EQ(decoded(std::string(400, 'a')), "refused");
  EXPECT_EQ(decoded(std::string(400, 'a') + "%20"), "refused");
}

TEST(Code, MayBeLongestAndDecomposedAndPunctuated) {
  std::string raw;
  std::string code;
  for (std::size_t i = 0; i < kMaxCodeCharacters; ++i) {
    raw += "%E1%84%92%E1%85%A1%E1%86%AB";
    code += "\uD55C";
  }
  EXPECT_EQ(decoded(raw + ")."), code + ").");
}

TEST(Code, IsEncodedSoThatItDecodesAgain) {
  EXPECT_EQ(encode_code("docs/v1.0_a-b~!"), "docs/v1.0_a-b~!");
  EXPECT_EQ(encode_code("🍕 %41?#\\\""), "%F0%9F%8D%95%20%2541%3F%23%5C%22");
  EXPECT_EQ(decoded(encode_code("🍕 %41?#\\\"")), "🍕 %41?#\\\"");
}

// Databases hold these values.
TEST(Code, FoldsAsItAlwaysHas) {
  EXPECT_EQ(fold_code("Docs/API"), "docs/api");
  EXPECT_EQ(fold_code("Menu/.,;:!)]'\"/"), "menu");
  EXPECT_EQ(fold_code("what?"), "what?");
  EXPECT_EQ(fold_code(":)"), ":");
  EXPECT_EQ(fold_code("CAFÉ!"), "caf\u00E9");
  EXPECT_EQ(fold_code("Straße"), "strasse");
  EXPECT_EQ(fold_code("ΟΔΌΣ"), fold_code("οδός"));
  EXPECT_EQ(fold_code("🍕."), "🍕");
  std::string out = "KEPT";
  append_folded(out, "A");
  append_folded(out, "É");
  EXPECT_EQ(out, "KEPTaé");
}

TEST(Code, MatchesWithoutTrailingPunctuation) {
  for (const char* asked : {"menu", "menu/", "menu.", "menu)", "menu\"),", "menu/).", "MENU/", "Menu!"}) {
    EXPECT_EQ(matched(asked, {"menu"}), "menu") << asked;
  }
  for (const char* asked : {"menu//", "men", "menus", "menu?", ".menu"}) {
    EXPECT_EQ(matched(asked, {"menu"}), "none") << asked;
  }
  EXPECT_EQ(matched("go", {"go!"}), "none");
  EXPECT_EQ(matched("aB3dE7x).", {"aB3dE7x"}, false), "aB3dE7x");
}

TEST(Code, PrefersTheClosestSpelling) {
  EXPECT_EQ(matched("go!", {"go", "go!"}), "go!");
  EXPECT_EQ(matched("go!).", {"go", "go!"}), "go!");
  EXPECT_EQ(matched("go.", {"go!", "go"}), "go");
  EXPECT_EQ(matched("Menu.", {"menu", "MENU", "Menu"}), "Menu");
}

TEST(Code, IgnoresCaseOnlyForOneAlias) {
  EXPECT_EQ(matched("MENU", {"Menu"}), "Menu");
  EXPECT_EQ(matched("CAFÉ", {"café"}), "café");
  EXPECT_EQ(matched("MENU", {"Menu", "menu"}), "none");
  EXPECT_EQ(matched("MENU", {"Menu", "menu", "mEnu"}), "none");
  EXPECT_EQ(matched("ab3dE7x", {"aB3dE7x"}, false), "none");
  EXPECT_EQ(matched("🍕", {"🍔"}), "none");
}

TEST(Code, MatchesOnlyWhatFoldsTheSame) {
  const std::vector<std::string> pieces{"s", "S", "ß", "é", "É", "/", ".", "!"};
  std::vector<std::string> codes = pieces;
  for (std::size_t i = 0; i < 72; ++i) {
    for (const std::string& piece : pieces) codes.push_back(codes[i] + piece);
  }
  int loose = 0;
  for (const std::string& asked : codes) {
    for (const std::string& code : codes) {
      if (asked == code || matched(asked, {code}) != code) continue;
      ++loose;
      ASSERT_EQ(fold_code(asked), fold_code(code)) << asked << " " << code;
    }
  }
  EXPECT_GT(loose, 1000);
}

constexpr std::string_view kNistKey = "\x2B\x7E\x15\x16\x28\xAE\xD2\xA6\xAB\xF7\x15\x88\x09\xCF\x4F\x3C";

std::string encrypted(unsigned radix, std::string_view text, std::string_view tweak) {
  constexpr std::string_view kAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::vector<std::uint8_t> digits;
  for (const char c : text) digits.push_back(static_cast<std::uint8_t>(kAlphabet.find(c)));
  Ff1(kNistKey, radix).encrypt(digits, tweak);
  std::string result;
  for (const std::uint8_t digit : digits) result += kAlphabet.at(digit);
  return result;
}

TEST(Ff1, GivesTheNistSamples) {
  EXPECT_EQ(encrypted(10, "0123456789", ""), "2433477484");
  EXPECT_EQ(encrypted(10, "0123456789", "9876543210"), "6124200773");
  EXPECT_EQ(encrypted(36, "0123456789abcdefghi", "7777pqrs777"), "a9tv40mll9kdu509eum");
}

TEST(Ff1, IsAPermutation) {
  std::set<std::string> seen;
  for (int i = 1000; i < 2000; ++i) seen.insert(encrypted(10, std::to_string(i).substr(1), ""));
  EXPECT_EQ(seen.size(), 1000);
}

TEST(CodeGenerator, GivesDistinctBase62CodesOfEveryLength) {
  CodeGenerator generator(kNistKey);
  for (unsigned length = kMinCodeLength; length <= kMaxCodeLength; ++length) {
    std::set<std::string> codes;
    std::set<char> first_characters;
    for (LinkId id = 1; id <= 1000; ++id) {
      const std::string code = generator.code_for(id, length);
      ASSERT_EQ(code.size(), length);
      ASSERT_TRUE(std::ranges::all_of(code, [](unsigned char c) { return std::isalnum(c) != 0; })) << code;
      codes.insert(code);
      first_characters.insert(code.front());
    }
    EXPECT_EQ(codes.size(), 1000) << length;
    EXPECT_EQ(first_characters.size(), 62) << length;
  }
}

TEST(CodeGenerator, DependsOnTheKeyAndTheWholeId) {
  constexpr LinkId kCodesOfFive = 916'132'832;
  CodeGenerator generator(kNistKey);
  EXPECT_EQ(generator.code_for(1, 7), CodeGenerator(kNistKey).code_for(1, 7));
  EXPECT_NE(generator.code_for(1, 7), CodeGenerator("0123456789abcdef").code_for(1, 7));
  EXPECT_NE(generator.code_for(1, 5), generator.code_for(1 + kCodesOfFive, 5));
  EXPECT_THROW(generator.code_for(1, 23), std::invalid_argument);
}

}  // namespace
}  // namespace curto
