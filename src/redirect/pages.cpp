#include "redirect/pages.hpp"

#include <array>
#include <vector>

#include "base/resources.hpp"
#include "base/template.hpp"

namespace curto {
namespace {

struct Content {
  int status;
  std::string_view title;
  std::string_view text;
  std::string_view button;
  std::string_view label;
  std::string_view error;
};

constexpr std::string_view kLocked = "This link has a password";
constexpr std::string_view kAsk = "Enter the password that came with it.";

// In the order of VisitorPage.
constexpr auto kContents = std::to_array<Content>({
    {404, "Link not found",
     "This link does not exist, or no longer works. Check it for typing mistakes, or ask whoever shared it for a new "
     "one."},
    {503, "Try again in a moment", "This link cannot be looked up right now. Reload the page in a few seconds."},
    {200, "Open this link?", "This link can be opened only a limited number of times.", "Continue"},
    {200, kLocked, kAsk, "Continue", "Password"},
    {403, kLocked, kAsk, "Continue", "Password", "That is not the password."},
    {429, kLocked, kAsk, "Continue", "Password", "There have been too many tries. Wait a minute, then try again."},
});

http::Response render(const Content& content) {
  const std::string html = render_template(resource("redirect/page.html"), {{"title", content.title},
                                                                            {"text", content.text},
                                                                            {"button", content.button},
                                                                            {"label", content.label},
                                                                            {"error", content.error}});
  http::Response page = http::make_response(content.status, "text/html; charset=utf-8", html);
  page.add_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'");
  if (content.status == 503) page.add_header("Retry-After", "1");
  if (content.status == 429) page.add_header("Retry-After", "60");
  return page;
}

}  // namespace

const http::Response& page_for(const http::Request& /*request*/, VisitorPage page) {
  static const std::vector<http::Response> pages = [] {
    std::vector<http::Response> rendered;
    for (const Content& content : kContents) rendered.push_back(render(content));
    return rendered;
  }();
  return pages[static_cast<std::size_t>(page)];
}

}  // namespace curto
