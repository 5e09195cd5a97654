#include "redirect/pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <vector>

#include "base/resources.hpp"
#include "base/template.hpp"
#include "http/preferences.hpp"

namespace curto {
namespace {

namespace json = boost::json;

// The texts are named by their keys in web/src/text/visitors.ts.
struct Content {
  int status;
  std::string_view title;
  std::string_view text;
  std::string_view button;
  std::string_view label;
  std::string_view error;
};

// In the order of VisitorPage.
constexpr auto kContents = std::to_array<Content>({
    {404, "notFound", "notFoundText"},
    {503, "unavailable", "unavailableText"},
    {200, "neutral", "neutralText", "continue"},
    {200, "locked", "lockedText", "continue", "password"},
    {403, "locked", "lockedText", "continue", "password", "wrongPassword"},
    {429, "locked", "lockedText", "continue", "password", "tooManyGuesses"},
});

struct Translation {
  std::string language;
  std::vector<http::Response> pages;
};

std::string_view text_at(const json::value& object, std::string_view key) {
  return key.empty() ? std::string_view{} : std::string_view(object.at(key).as_string());
}

http::Response render(const Content& content, const json::value& texts, const json::value& style) {
  const std::string html = render_template(resource("redirect/page.html"), {{"language", text_at(texts, "language")},
                                                                            {"style", text_at(style, "style")},
                                                                            {"title", text_at(texts, content.title)},
                                                                            {"text", text_at(texts, content.text)},
                                                                            {"button", text_at(texts, content.button)},
                                                                            {"label", text_at(texts, content.label)},
                                                                            {"error", text_at(texts, content.error)}});
  http::Response page = http::make_response(content.status, "text/html; charset=utf-8", html);
  // A form-action would also hold for the redirect that answers the form.
  page.add_header(
      "Content-Security-Policy",
      fmt::format("default-src 'none'; style-src 'sha256-{}'; frame-ancestors 'none'", text_at(style, "hash")));
  if (content.status == 503) page.add_header("Retry-After", "1");
  if (content.status == 429) page.add_header("Retry-After", "60");
  return page;
}

// From what web/tools/visitor-pages.ts wrote. English comes first.
std::vector<Translation> render_all() {
  const json::value source = json::parse(resource("dashboard/visitors.json"));
  std::vector<Translation> translations;
  for (const json::value& texts : source.at("languages").as_array()) {
    Translation& translation = translations.emplace_back(Translation{std::string(text_at(texts, "language"))});
    for (const Content& content : kContents) {
      translation.pages.push_back(render(content, texts, source.at(content.button.empty() ? "plain" : "form")));
    }
  }
  return translations;
}

}  // namespace

const http::Response& page_for(const http::Request& request, VisitorPage page) {
  static const std::vector<Translation> translations = render_all();
  const std::string_view accepted = request.header("accept-language");
  const auto best = std::ranges::max_element(
      translations, {}, [&](const Translation& each) { return http::preference_for(each.language, accepted); });
  return best->pages[static_cast<std::size_t>(page)];
}

}  // namespace curto
