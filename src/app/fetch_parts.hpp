#pragma once

#include <optional>

#include "api/endpoint.hpp"
#include "app/analytics_parts.hpp"
#include "app/stores.hpp"
#include "links/title_fetcher.hpp"
#include "links/webhooks/click_batcher.hpp"
#include "links/webhooks/webhook_sender.hpp"
#include "links/webhooks/webhook_service.hpp"

namespace curto {

// What calls other hosts for users, webhooks and titles, as far as the node's roles need it. The API's pool must stop
// before it goes.
class FetchParts {
 public:
  FetchParts(const Settings& settings, const Stores& stores, AnalyticsParts& analytics, const LinkFormatter& formatter,
             const Clock& clock, api::Endpoints& endpoints);

 private:
  LinkFormatter formatter_;
  FetchPolicy policy_;
  TitleFetcher titles_{policy_};
  WebhookService webhooks_;
  std::optional<ClickBatcher> batcher_;
  std::optional<WebhookSender> sender_;
  std::optional<Periodic> batching_;
  std::optional<Periodic> pruning_;
};

}  // namespace curto
