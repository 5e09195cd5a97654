#include "redirect/pages.hpp"

#include "base/resources.hpp"
#include "base/template.hpp"

namespace curto::pages {
namespace {

http::Response make_page(int status, std::string_view title, std::string_view text) {
  http::Response page =
      http::make_response(status, "text/html; charset=utf-8",
                          render_template(resource("redirect/page.html"), {{"title", title}, {"text", text}}));
  page.add_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'");
  if (status == 503) page.add_header("Retry-After", "1");
  return page;
}

}  // namespace

const http::Response& not_found() {
  static const http::Response page =
      make_page(404, "Link not found",
                "This link does not exist, or no longer works. Check it for typing mistakes, or ask whoever shared it "
                "for a new one.");
  return page;
}

const http::Response& unavailable() {
  static const http::Response page = make_page(
      503, "Try again in a moment", "This link cannot be looked up right now. Reload the page in a few seconds.");
  return page;
}

}  // namespace curto::pages
