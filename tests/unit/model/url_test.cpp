#include "model/url.hpp"

#include <gtest/gtest.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "base/text.hpp"
#include "support/temp_folder.hpp"

namespace curto {
namespace {

namespace json = boost::json;

std::string href_of(std::string_view text) {
  const Result<Url> url = parse_url(text);
  return url ? url->href : "failure";
}

json::array read_array(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return json::parse(text.str()).as_array();
}

std::string text_of(const json::value& value) { return std::string(value.as_string()); }

// The files are the web-platform-tests project's url/resources/.
class UrlStandard : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("URL_STANDARD_CASES");
    if (folder == nullptr) GTEST_SKIP() << "URL_STANDARD_CASES names no folder";
    folder_ = folder;
  }

  [[nodiscard]] json::array cases(const char* file) const { return read_array(folder_ / file); }

 private:
  std::filesystem::path folder_;
};

// "http:a" is relative to a base of the same scheme, but "http://a" never is.
bool is_absolute_http(const json::object& row) {
  std::string buffer;
  const std::string input = to_lower(strip_url_whitespace(row.at("input").as_string(), buffer));
  std::string_view rest = input;
  const std::string scheme = std::string(take_until(rest, ':')) + ':';
  if (!input.starts_with("http:") && !input.starts_with("https:")) return false;
  const json::value& base = row.at("base");
  return base.is_null() || !text_of(base).starts_with(scheme) ||
         std::min(rest.find_first_not_of("/\\"), rest.size()) >= 2;
}

TEST_F(UrlStandard, EveryAbsoluteHttpCase) {
  int checked = 0;
  for (const json::value& row : cases("urltestdata.json")) {
    if (!row.is_object() || !is_absolute_http(row.as_object())) continue;
    const json::value* const href = row.as_object().if_contains("href");
    EXPECT_EQ(href_of(row.at("input").as_string()), href ? text_of(*href) : "failure") << row.at("input");
    ++checked;
  }
  EXPECT_GT(checked, 300);
}

// UTS 46 changed for these in Unicode 15.1 and 16, and Debian 12's ICU 72 has Unicode 15.0.
bool needs_newer_unicode(std::string_view host) {
  const std::vector<std::pair<std::string_view, int>> since{
      {"\u1E9E.com", 151}, {"\u1E9E.foo.com", 151}, {"look\u180Eout.net", 160}, {"look\u206Bout.net", 160},
      {"\u04C0.com", 160}, {"\U0002F868.com", 160}, {"\u2183.com", 160},
  };
  std::array<std::uint8_t, U_MAX_VERSION_LENGTH> version{};
  u_getUnicodeVersion(version.data());
  return std::ranges::any_of(
      since, [&](const auto& row) { return row.first == host && (version[0] * 10) + version[1] < row.second; });
}

TEST_F(UrlStandard, EveryHostCase) {
  int checked = 0;
  for (const json::value& row : cases("toascii.json")) {
    if (!row.is_object()) continue;
    const std::string host = text_of(row.at("input"));
    const std::string expected = row.at("output").is_null() ? "failure" : "https://" + text_of(row.at("output")) + "/x";
    if (needs_newer_unicode(host)) {
      EXPECT_NE(href_of("https://" + host + "/x"), expected) << "this ICU meets " << host;
    } else {
      EXPECT_EQ(href_of("https://" + host + "/x"), expected) << host;
    }
    ++checked;
  }
  EXPECT_GT(checked, 80);
}

class UrlMaker {
 public:
  std::string make() {
    std::string url = pick({"http://", "https://", "https://", "HTTP://", " https:/", "http:", "ht\ttp:\\\\/"});
    if (one_in(8)) url += run(3, {"u", ":", "@", "%", "é", "^", "|", ";", "[", " "}) + "@";
    url += host();
    if (one_in(4)) url += ":" + pick({"", "80", "443", "0", "0080", "8080", "65535", "65536", "-1", "8a", "1:2"});
    url += pick({"/", "/", "\\", "?", "#"});
    // Node's parser forgets dot segments after a segment that starts with a dot, so none here is like ".a".
    url +=
        run(10, {"/",  "/",  "\\",   "a",    "B", "/./", "/../", "/%2e/", "/%2E./", "/a.b", "%",  "%41",   "%zz", " ",
                 "\t", "\n", "\x01", "\x7F", "?", "#",   "\"",   "'",     "<",      ">",    "`",  "{",     "}",   "|",
                 "[",  "]",  "&",    "=",    "+", "@",   ":",    "~",     "ö",      "日",   "🍕", "\u00A0"});
    return url + pick({"", "", "", "/.", "/..", " ", "\r\n"});
  }

 private:
  using Choices = std::initializer_list<const char*>;

  bool one_in(unsigned count) { return random_() % count == 0; }
  std::string pick(Choices choices) { return std::data(choices)[random_() % choices.size()]; }
  std::string run(unsigned most, Choices choices, std::string_view separator = "") {
    std::string text = pick(choices);
    for (auto more = random_() % most; more > 0; --more) text.append(separator).append(pick(choices));
    return text;
  }

  std::string host() {
    if (one_in(5)) {
      return run(5, {"0", "1", "127", "255", "256", "010", "08", "0x", "0X7f", "65536", "4294967295", "4294967296", ""},
                 ".");
    }
    if (one_in(5)) {
      const Choices pieces{"0", "0", "0", "1", "00aB", "ffff", "2001"};
      const std::string left = run(8, pieces, ":");
      const std::string right = one_in(2) ? "::" + run(3, pieces, ":") : "";
      return "[" + left + right + pick({"]", "]", "]", "]", ":1.2.3.4]", ":1.2.3]", ":01.2.3.4]", ":12345]", ""});
    }
    if (one_in(8)) return "a" + run(3, {"b", " ", "%20", "%25", "%", "<", "^", "|", "]", "%ff", "%00", "!", "*", "$"});
    return "w" +
           run(5, {"example", "A", ".", ".b", "-", "_", "%41", "%2e", "ü", "%C3%BC", "ß", "日本", "。", "Ａ", "7"});
  }

  std::mt19937 random_{20270102};
};

TEST(Url, AgreesWithNodeOnRandomUrls) {
  UrlMaker maker;
  json::array inputs;
  while (inputs.size() < 20'000) inputs.emplace_back(maker.make());

  const testing::TempFolder folder;
  std::ofstream(folder.path() / "in.json") << json::serialize(inputs);
  const std::string command = "cd '" + folder.path().string() + R"(' && node -p '
    JSON.stringify(require("./in.json").map((text) => { try { return new URL(text).href } catch { return "failure" } }))
    ' > out.json)";
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(cert-env33-c): Node is the reference

  const json::array expected = read_array(folder.path() / "out.json");
  ASSERT_EQ(expected.size(), inputs.size());
  const auto failures = std::count(expected.begin(), expected.end(), "failure");
  EXPECT_GT(failures, 2000);
  EXPECT_LT(failures, 10'000);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string href = href_of(inputs[i].as_string());
    ASSERT_EQ(href, text_of(expected[i])) << inputs[i];
    ASSERT_EQ(href_of(href), href) << "a second parse changed it";
  }
}

TEST(Url, RemovesDotSegments) {
  EXPECT_EQ(href_of("http://a.example/b/.c/../d/./e/%2E%2e"), "http://a.example/b/d/");
  EXPECT_EQ(href_of("http://a.example/../../b/.../c"), "http://a.example/b/.../c");
}

TEST(Url, KeepsACaretRawButInCredentials) {
  EXPECT_EQ(href_of("http://^@a.example/^?^#^"), "http://%5E@a.example/^?^#^");
}

}  // namespace
}  // namespace curto
