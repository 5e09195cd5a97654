#include "links/moderation/case_finder.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "links/no_such_link.hpp"
#include "model/code.hpp"
#include "model/registrable_domain.hpp"
#include "model/route.hpp"
#include "model/url.hpp"
#include "store/link_store.hpp"
#include "store/route_store.hpp"

namespace curto {
namespace {

// Only a link that forwards paths is found by a longer one.
std::optional<Link> follow(Connection& connection, DomainId domain, std::string_view path, bool has_extra_path) {
  std::string code;
  if (!decode_code(path, code)) return std::nullopt;
  if (code.size() > 1 && code.ends_with('+')) code.pop_back();
  const std::string routes = route_store::read(connection, lookup_key({domain, code}));
  const std::optional<Route> route = match_route(routes, code);
  if (!route || (has_extra_path && !route->forwards_path)) return std::nullopt;
  return link_store::find(connection, {domain, std::string(route->code)});
}

std::string_view path_of(std::string_view href) {
  href.remove_prefix(href.find('/', href.find("//") + 2));
  return href.substr(0, href.find_first_of("?#"));
}

}  // namespace

Result<CasePage> CaseFinder::list(CaseState state, std::optional<CasePlace> after, std::int64_t limit) {
  return primary_.fetch([&](Connection& connection) {
    return state == CaseState::open ? case_store::open(connection, after, limit, clock_.now())
                                    : case_store::taken_down(connection, after, limit);
  });
}

Result<Case> CaseFinder::find(std::string_view text) {
  text = trim(text);
  const bool has_scheme = text.find("://") != std::string_view::npos;
  const Result<Url> url = parse_url(has_scheme ? std::string(text) : fmt::format("https://{}", text));
  const bool may_be_url = url && (has_scheme || text.find('/') != std::string_view::npos);
  const std::optional<DomainId> domain = may_be_url ? domains_.find(host_of(url->href)) : std::nullopt;
  // Another shortener's URL must not be taken for the same code here.
  if (has_scheme && !domain) return not_found("That URL is not on one of this service's domains.");
  const std::string path = domain ? std::string(url_.strip_base(path_of(url->href)).substr(1)) : encode_code(text);

  const Result<std::optional<Case>> found = primary_.fetch([&](Connection& connection) {
    const DomainId on = domain.value_or(kDefaultDomain);
    std::optional<Link> link = follow(connection, on, path, false);
    if (!link) link = follow(connection, on, path.substr(0, path.find('/')), true);
    return link ? case_store::find(connection, std::move(*link)) : std::nullopt;
  });
  if (!found) return found.error();
  const std::optional<Case>& one = *found;
  return one ? Result<Case>(*one) : no_such_link();
}

}  // namespace curto
