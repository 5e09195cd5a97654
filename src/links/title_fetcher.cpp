#include "links/title_fetcher.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/page_title.hpp"

namespace curto {
namespace {

// Each may hold a megabyte.
constexpr int kMaxRunning = 32;
constexpr unsigned kRedirects = 5;
constexpr Duration kTimeout = std::chrono::seconds(5);

FetchedTitle read(const Result<FetchResponse>& page) {
  if (!page) return {.problem = page.error().message};
  if (page->status / 100 != 2) return {.problem = fmt::format("The page answered with the status {}.", page->status)};
  if (to_lower(page->content_type).find("html") == std::string::npos) return {.problem = "The page is not HTML."};
  std::string title = read_page_title(page->body, page->content_type);
  if (!title.empty()) return {.title = std::move(title)};
  return {.problem = page->truncated ? "The page has no readable title in its first megabyte."
                                     : "The page has no readable title."};
}

}  // namespace

Status TitleFetcher::fetch(std::string_view url, std::function<void(FetchedTitle)> done) {
  Result<std::string> checked = policy_.check_url(url, "long_url");
  if (!checked) return checked.error();
  if (++running_ > kMaxRunning) {
    --running_;
    return unavailable("Too many titles are being fetched. Try again shortly.");
  }
  client_.start({.url = std::move(*checked), .redirects = kRedirects, .timeout = kTimeout},
                [this, done = std::move(done)](const Result<FetchResponse>& page) {
                  --running_;
                  done(read(page));
                });
  return {};
}

}  // namespace curto
