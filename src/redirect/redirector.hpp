#pragma once

#include <memory>
#include <string>

#include "abuse/limits/visit_limiter.hpp"
#include "abuse/reputation/visit_screen.hpp"
#include "accounts/domains/domain_directory.hpp"
#include "analytics/click_buffer.hpp"
#include "http/handler.hpp"
#include "redirect/edge_headers.hpp"
#include "redirect/gatekeeper.hpp"
#include "redirect/redirect.hpp"
#include "redirect/resolver.hpp"
#include "redirect/visit_meter.hpp"

namespace curto {

// Answers visits, on one event loop. For a plain link, a cache hit takes no lock, allocates nothing and touches no
// store. Every other visit leaves the loop, for the resolver or the gatekeeper, and comes back only to be answered.
class Redirector {
 public:
  Redirector(LocalCache& cache, Resolver& resolver, Gatekeeper& gatekeeper, VisitLimiter& limiter,
             const VisitScreen& screen, VisitMeter& meter, std::unique_ptr<ClickBuffer> clicks, EdgeHeaders edge)
      : cache_(cache),
        resolver_(resolver),
        gatekeeper_(gatekeeper),
        limiter_(limiter),
        screen_(screen),
        meter_(meter),
        clicks_(std::move(clicks)),
        edge_(std::move(edge)) {}

  // `path` is the request's, from the slash before the code.
  void handle(const Domain& domain, std::string_view path, const http::Request& request, http::Exchange& exchange);
  // These start links' entries on their way from memory, which takes longer than the rest of handling a visit.
  void expect(DomainId domain, std::string_view path);
  void prefetch_expected() { cache_.prefetch_expected(); }
  void tick(Time now) {
    clicks_->tick(now);
    meter_.tick(now);
  }
  VisitMeter& meter() { return meter_; }

 private:
  struct Visit;
  using SharedVisit = std::shared_ptr<Visit>;

  // On any thread.
  void resolve(const SharedVisit& visit);
  void resolve_first_segment(const SharedVisit& visit);
  void on_routes(const SharedVisit& visit);

  // On the loop.
  void answer(const Domain& domain, const std::optional<Route>& route, std::string_view extra_path,
              const http::Request& request, http::Exchange& exchange);
  void send(const Redirect& redirect, const Route& route, DomainId domain, int variant, const http::Request& request,
            http::Exchange& exchange);

  LocalCache::Reader cache_;
  Resolver& resolver_;
  Gatekeeper& gatekeeper_;
  VisitLimiter& limiter_;
  const VisitScreen& screen_;
  VisitMeter& meter_;
  std::unique_ptr<ClickBuffer> clicks_;
  EdgeHeaders edge_;
  // Kept for their buffers.
  std::string code_;
  Spelling spelling_;
};

}  // namespace curto
