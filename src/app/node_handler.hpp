#pragma once

#include "api/dashboard.hpp"
#include "api/dispatcher.hpp"
#include "app/monitoring_parts.hpp"
#include "redirect/redirector.hpp"

namespace curto {

// Sends each of one event loop's requests to the redirector, the API or the dashboard.
class NodeHandler final : public http::Handler {
 public:
  // `redirector` is null without the redirect role, and `dashboard` without the API role.
  NodeHandler(const PublicUrl& url, const DomainDirectory& domains, api::Dispatcher& dispatcher,
              const api::Dashboard* dashboard, Redirector* redirector, MonitoringParts& monitoring)
      : url_(url),
        domains_(domains),
        dispatcher_(dispatcher),
        dashboard_(dashboard),
        redirector_(redirector),
        monitoring_(monitoring) {}

  void handle(const http::Request& request, http::Exchange& exchange) override {
    const std::string_view path = url_.strip_base(request.path);
    const Domain& domain = domains_.find_host(request.host);
    if (dashboard_ != nullptr && (api::Dashboard::owns(path) || dashboard_->takes_root(path, domain)) &&
        domain.is_default()) {
      return exchange.send(dashboard_->answer(path, request));
    }
    if (redirector_ == nullptr || api::Dispatcher::owns(path)) {
      return dispatcher_.handle(path, request, exchange, domain.is_default());
    }
    last_domain_ = domain.id;
    redirector_->meter().measure(domain, request, exchange,
                                 [&] { redirector_->handle(domain, path, request, exchange); });
  }

  // The Host header is not parsed yet, so the last visit's domain is the guess.
  void anticipate(std::span<const std::string_view> paths) override {
    if (redirector_ == nullptr) return;
    for (const std::string_view path : paths) redirector_->expect(last_domain_, url_.strip_base(path));
    redirector_->prefetch_expected();
  }

  void begin_turn(VisitMeter::Moment now) override {
    if (redirector_ != nullptr) redirector_->meter().begin_turn(now);
  }

  void flushed() override {
    if (redirector_ != nullptr) redirector_->meter().flushed();
  }

  void tick(Time now) override {
    monitoring_.tick(now);
    if (redirector_ != nullptr) redirector_->tick(now);
  }

 private:
  const PublicUrl& url_;
  DomainDirectory::Reader domains_;
  api::Dispatcher& dispatcher_;
  const api::Dashboard* dashboard_;
  Redirector* redirector_;
  MonitoringParts& monitoring_;
  DomainId last_domain_ = kDefaultDomain;
};

}  // namespace curto
