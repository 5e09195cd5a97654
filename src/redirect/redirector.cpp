#include "redirect/redirector.hpp"

#include <fmt/core.h>

#include "http/problem.hpp"
#include "model/code.hpp"
#include "model/query_forwarding.hpp"
#include "redirect/pages.hpp"

namespace curto {
namespace {

// Browsers would otherwise keep a permanent redirect for ever, past any edit or takedown.
constexpr std::chrono::seconds kPermanentLifetime{300};

void append_headers(std::string& out, const Route& route, const http::Request& request) {
  out += "Location: ";
  if (route.forwards_query && !request.query.empty()) {
    append_location(out, route.destination, request.query);
  } else {
    out += route.destination;
  }
  if (route.redirect_type == 301 || route.redirect_type == 308) {
    const auto left = std::chrono::floor<std::chrono::seconds>(route.expires_at - request.received);
    fmt::format_to(std::back_inserter(out), "\r\nCache-Control: private, max-age={}\r\n",
                   std::min(left, kPermanentLifetime).count());
  } else {
    out += "\r\nCache-Control: no-store\r\n";
  }
}

// 307 and 308 exist to carry other methods on.
bool allows(const Route& route, http::Method method) {
  return method == http::Method::get || method == http::Method::head ||
         (route.redirect_type >= 307 && method != http::Method::other);
}

}  // namespace

void Redirector::handle(std::string_view path, const http::Request& request, http::Exchange& exchange) {
  if (!decode_code(path.substr(1), code_)) return exchange.send(pages::not_found());
  spelling_.assign(kDefaultDomain, code_);

  const Epochs::Pin pin = cache_.pin();
  const std::optional<LocalCache::Hit> hit = cache_.find(spelling_.key(), request.received);
  if (!hit) return resolve(exchange);
  const std::optional<Route> route = match_route(hit->routes, code_);
  const bool settled = (route && route->code == code_) || hit->routes.empty();
  if (!settled && !cache_.find(spelling_.text(), request.received)) return resolve(exchange);
  if (hit->wants_refresh) resolver_.refresh(spelling_);
  answer(route, request, exchange);
}

void Redirector::anticipate(std::string_view path) {
  if (!decode_code(path.substr(1), code_)) return;
  spelling_.assign(kDefaultDomain, code_);
  cache_.prefetch(spelling_.key());
}

void Redirector::resolve(http::Exchange& exchange) {
  resolver_.resolve(spelling_, [this, call = exchange.defer(), code = code_](const Resolver::Routes& routes) {
    call->resume([this, routes, code](const http::Request& request, http::Exchange& resumed) {
      if (!*routes) return resumed.send(pages::unavailable());
      answer(match_route(**routes, code), request, resumed);
    });
  });
}

void Redirector::answer(const std::optional<Route>& route, const http::Request& request, http::Exchange& exchange) {
  if (!route || !route->redirects_at(request.received)) return exchange.send(pages::not_found());
  if (!allows(*route, request.method)) {
    return exchange.send(http::problem(405, "This link takes only GET and HEAD.").add_header("Allow", "GET, HEAD"));
  }
  exchange.send_bodiless(route->redirect_type, [&](std::string& out) { append_headers(out, *route, request); });
  if (request.method != http::Method::head && request.method != http::Method::options && !request.prefetch) {
    clicks_->record(route->link, route->workspace, kDefaultDomain, request);
  }
}

}  // namespace curto
