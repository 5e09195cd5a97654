#include "redirect/page_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <stdexcept>
#include <vector>

#include "base/resources.hpp"
#include "base/template.hpp"
#include "http/preferences.hpp"

namespace curto {
namespace {

namespace json = boost::json;

// In the order of PageStyle.
constexpr std::array<std::string_view, 3> kStyleNames{"plain", "form", "link"};

struct Style {
  std::string sheet;
  std::string policy;
};

struct Source {
  std::vector<PageLanguage> languages;
  std::vector<Style> styles;
};

// From what web/tools/visitor-pages.ts wrote.
Source read_source() {
  const json::value written = json::parse(resource("dashboard/visitors.json"));
  Source read;
  for (const json::value& texts : written.at("languages").as_array()) {
    PageLanguage& language = read.languages.emplace_back(PageLanguage{read.languages.size()});
    for (const auto& entry : texts.as_object()) language.texts.emplace(entry.key(), entry.value().as_string());
  }
  for (const std::string_view name : kStyleNames) {
    const json::value& style = written.at(name);
    const std::string_view hash = style.at("hash").as_string();
    // A form-action would also hold for the redirect that answers the form.
    read.styles.push_back(
        {std::string(style.at("style").as_string().subview()),
         fmt::format("default-src 'none'; img-src data:; style-src 'sha256-{}'; frame-ancestors 'none'", hash)});
  }
  return read;
}

const Source& source() {
  static const Source read = read_source();
  return read;
}

}  // namespace

std::span<const PageLanguage> PageLanguage::all() { return source().languages; }

const PageLanguage& PageLanguage::of(const http::Request& request) {
  static const std::vector<std::string_view> tags = [] {
    std::vector<std::string_view> found;
    for (const PageLanguage& language : all()) found.push_back(language["language"]);
    return found;
  }();
  const std::string_view accepted = request.header("accept-language");
  const auto best =
      std::ranges::max_element(tags, {}, [&](std::string_view tag) { return http::preference_for(tag, accepted); });
  return all()[static_cast<std::size_t>(best - tags.begin())];
}

std::string_view PageLanguage::operator[](std::string_view key) const {
  if (key.empty()) return {};
  const auto found = texts.find(key);
  if (found == texts.end()) throw std::logic_error(fmt::format("the visitors' texts lack {}", key));
  return found->second;
}

http::Response PageLanguage::page(int status, PageStyle style, std::string_view title, std::string_view text,
                                  std::string_view rest) const {
  const PageLanguage& say = *this;
  const auto& [sheet, policy] = source().styles.at(static_cast<std::size_t>(style));
  std::string html = render_template(
      resource("redirect/page.html"),
      {{"language", say["language"]}, {"style", sheet}, {"title", say[title]}, {"text", say[text]}, {"rest", rest}});
  http::Response response = http::make_response(status, "text/html; charset=utf-8", std::move(html));
  response.add_header("Content-Security-Policy", policy);
  return response;
}

}  // namespace curto
