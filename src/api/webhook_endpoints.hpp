#pragma once

#include "api/endpoint.hpp"
#include "links/webhooks/webhook_service.hpp"

namespace curto::api {

// Webhooks and their deliveries.
void add_webhook_endpoints(Endpoints& endpoints, WebhookService& webhooks);

}  // namespace curto::api
