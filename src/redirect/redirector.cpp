#include "redirect/redirector.hpp"

#include "base/text.hpp"
#include "model/code.hpp"
#include "model/path_forwarding.hpp"
#include "redirect/pages.hpp"
#include "redirect/slow_down.hpp"

namespace curto {
namespace {

bool is_live(const Route& route, const Domain& domain, Time now) {
  return route.redirects_at(now) && domain.serves(route.workspace);
}

void send_landing(std::string_view destination, const VisitScreen& screen, const http::Request& request,
                  http::Exchange& exchange) {
  if (destination.empty() || screen.refuses({}, destination, {})) {
    return exchange.send(page_for(request, VisitorPage::not_found));
  }
  Redirect{.destination = destination}.send(request, exchange);
}

// Whether a path that is no code could be a code and an extra path.
bool has_more_segments(std::string_view path) { return path.find('/', 1) < path.size() - 1; }

}  // namespace

// A visit that has left its event loop.
struct Redirector::Visit {
  std::shared_ptr<http::Call> call;
  Domain domain;
  // Where the code starts in the request's path.
  std::size_t start = 0;
  Spelling spelling;
  // Whether a plus sign followed that spelling.
  bool is_preview = false;
  // What follows the code, once the whole path has turned out not to be one.
  std::string_view extra_path;
  Resolver::Routes routes;

  [[nodiscard]] std::string_view path() const { return call->request().path.substr(start); }
};

void Redirector::handle(const Domain& domain, std::string_view path, const http::Request& request,
                        http::Exchange& exchange) {
  if (domain.removed) return exchange.send(page_for(request, VisitorPage::not_found));
  if (path.size() == 1) return send_landing(domain.landing.root_url, screen_, request, exchange);
  if (const auto wait = limiter_.admit(request)) return send_slow_down(*wait, request, exchange);
  bool is_preview = false;
  const auto leave_loop = [&] {
    return std::make_shared<Visit>(
        Visit{exchange.defer(), domain, request.path.size() - path.size(), spelling_, is_preview});
  };
  const auto miss = [&] {
    meter_.miss();
    return leave_loop();
  };
  if (!decode_code(path.substr(1), code_)) {
    return has_more_segments(path) ? resolve_first_segment(miss()) : answer(domain, {}, {}, request, exchange);
  }
  is_preview = code_.back() == '+' && code_.size() > 1;
  if (is_preview) code_.pop_back();
  spelling_.assign(domain.id, code_);

  const Epochs::Pin pin = cache_.pin();
  const std::optional<LocalCache::Hit> hit = cache_.find(spelling_.key(), request.received);
  if (!hit) return resolve(miss());
  const std::optional<Route> route = match_route(hit->routes, code_);
  const bool settled = (route && route->code == code_) || hit->routes.empty();
  if (!settled && !cache_.find(spelling_.text(), request.received)) return resolve(miss());
  if (hit->wants_refresh) resolver_.refresh(spelling_);
  if (route || !has_more_segments(path)) VisitMeter::hit();
  if (route ? route->guard.empty() && !is_preview : !has_more_segments(path)) {
    limiter_.count(request, spelling_.text(), route.has_value());
    return answer(domain, route, {}, request, exchange);
  }

  if (route) meter_.found(*route);
  const SharedVisit visit = route ? leave_loop() : miss();
  visit->routes = std::make_shared<const Result<std::string>>(std::string(hit->routes));
  on_routes(visit);
}

void Redirector::expect(DomainId domain, std::string_view path) {
  if (!decode_code(path.substr(1), code_)) return;
  spelling_.assign(domain, code_);
  cache_.expect(spelling_.key());
}

void Redirector::resolve(const SharedVisit& visit) {
  resolver_.resolve(visit->spelling, [this, visit](const Resolver::Routes& routes) {
    visit->routes = routes;
    on_routes(visit);
  });
}

void Redirector::resolve_first_segment(const SharedVisit& visit) {
  visit->is_preview = false;
  visit->extra_path = visit->path().substr(1);
  std::string code;
  if (!decode_code(take_until(visit->extra_path, '/'), code))
    return visit->call->respond(page_for(visit->call->request(), VisitorPage::not_found));
  visit->spelling.assign(visit->domain.id, code);
  resolve(visit);
}

void Redirector::on_routes(const SharedVisit& visit) {
  const Result<std::string>& routes = *visit->routes;
  if (!routes) return visit->call->respond(page_for(visit->call->request(), VisitorPage::unavailable));
  std::optional<Route> route = match_route(*routes, visit->spelling.code());
  if (!route && visit->extra_path.empty() && has_more_segments(visit->path())) return resolve_first_segment(visit);
  if (const auto wait = limiter_.count(visit->call->request(), visit->spelling.text(), route.has_value()))
    return visit->call->resume(std::bind_front(send_slow_down, *wait));
  if (route && !visit->extra_path.empty() && !route->forwards_path) route.reset();

  const bool live = route && is_live(*route, visit->domain, visit->call->request().received);
  if (live && visit->is_preview) return gatekeeper_.previewer().answer(visit->call, *route, visit);
  if (!live || route->guard.empty()) {
    return visit->call->resume([this, visit, route](const http::Request& request, http::Exchange& exchange) {
      answer(visit->domain, route, visit->extra_path, request, exchange);
    });
  }
  gatekeeper_.admit(visit->call, *route, visit->extra_path, [this, visit, route](Gatekeeper::Admission admission) {
    visit->call->resume(
        [this, visit, route, admission = std::move(admission)](const http::Request& request, http::Exchange& exchange) {
          Redirect redirect{admission.status, admission.destination, admission.forwards_query};
          redirect.judged = admission.judged;
          send(redirect, *route, visit->domain.id, admission.variant, request, exchange);
        });
  });
}

void Redirector::answer(const Domain& domain, const std::optional<Route>& route, std::string_view extra_path,
                        const http::Request& request, http::Exchange& exchange) {
  if (!route) {
    meter_.found_nothing();
    return send_landing(domain.landing.not_found_url, screen_, request, exchange);
  }
  if (!is_live(*route, domain, request.received)) {
    meter_.found_dead(*route, request.received);
    return exchange.send(page_for(request, VisitorPage::not_found));
  }
  if (!carries(route->redirect_type, request.method)) return exchange.send(wrong_method());
  Redirect redirect = Redirect::plain(*route, request.received);
  // Not with an extra path, which a new alias could take over without a purge.
  if (edge_.is_on() && extra_path.empty()) redirect.edge_headers = edge_.lines_for(*route, domain.id, request.received);
  if (extra_path.empty()) return send(redirect, *route, domain.id, 0, request, exchange);

  const std::optional<std::string> joined = with_extra_path(route->destination, extra_path);
  if (!joined) return exchange.send(page_for(request, VisitorPage::not_found));
  redirect.destination = *joined;
  send(redirect, *route, domain.id, 0, request, exchange);
}

void Redirector::send(const Redirect& redirect, const Route& route, DomainId domain, int variant,
                      const http::Request& request, http::Exchange& exchange) {
  meter_.found(route);
  if (screen_.refuses(redirect.judged, redirect.destination, redirect.forwards_query ? request.query : ""))
    return exchange.send(page_for(request, VisitorPage::blocked));
  redirect.send(request, exchange);
  if (request.method != http::Method::head && request.method != http::Method::options && !request.prefetch) {
    clicks_->record(route.link, route.workspace, domain, request, static_cast<std::uint8_t>(variant));
  }
}

}  // namespace curto
