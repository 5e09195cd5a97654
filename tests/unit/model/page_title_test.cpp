#include "model/page_title.hpp"

#include <gtest/gtest.h>

#include <random>

#include "model/link.hpp"

namespace curto {
namespace {

std::string title_of(std::string_view page) { return read_page_title(page, "text/html"); }

TEST(PageTitle, IsOneLineOfText) {
  EXPECT_EQ(title_of("<TITLE lang=en>\n  One\t&nbsp;two\x01 </TITLE><title>Second</title>"), "One two");
  EXPECT_EQ(title_of("<title>&lt;b&gt; &Aring;&yuml; &#8211; &#x1F355;</title>"), "<b> Åÿ – 🍕");
  EXPECT_EQ(title_of("<title>&amp;lt; &&nosuch; &#0; &#xD800; R&</title>"), "&lt; &&nosuch; &#0; &#xD800; R&");
  EXPECT_EQ(title_of("<title>" + std::string(199, 'a') + "🍕🍕</title>"), std::string(199, 'a') + "🍕");
}

TEST(PageTitle, IsThePagesOwn) {
  EXPECT_EQ(title_of("<!-- <title>A</title> --><script>'<title>B</title>'</script><title>C</title>"), "C");
  EXPECT_EQ(title_of("<body><svg width=1><title>Logo</title></svg>"), "");
  EXPECT_EQ(title_of("<titles>A</title>"), "");
  EXPECT_EQ(title_of("<title>Cut sho"), "");
}

TEST(PageTitle, IsReadInTheDeclaredCharset) {
  const std::string title = "<title>\x93\xFA\x96\x7B</title>";
  EXPECT_EQ(title_of("<meta charset='shift_jis'>" + title), "日本");
  EXPECT_EQ(title_of(R"(<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">)" + title), "日本");
  EXPECT_EQ(read_page_title("<meta charset=utf-8>" + title, "text/html;charset=\"Shift_JIS\""), "日本");
  EXPECT_EQ(title_of(title), "");
  EXPECT_EQ(title_of("<meta charset=nonsense>" + title), "");
}

TEST(PageTitle, IsAlwaysFitForALink) {
  std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time
  const std::vector<std::string> parts{"&",  "#",    ";",    "x", "1",  "amp", " ",
                                       "\n", "\x85", "\xC2", "é", "🍕", "<",   {'\0'}};
  for (int round = 0; round < 2000; ++round) {
    std::string page = "<title>";
    for (int i = 0; i < round % 12; ++i) page += parts[random() % parts.size()];
    const std::string title = title_of(page + "</title>");
    const Result<std::string> stored = parse_title(title);
    ASSERT_TRUE(stored && *stored == title) << page;
  }
}

}  // namespace
}  // namespace curto
