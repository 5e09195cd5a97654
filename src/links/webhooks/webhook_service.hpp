#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/principal.hpp"
#include "model/webhook.hpp"
#include "net/fetch_client.hpp"
#include "store/database.hpp"

namespace curto {

// As a caller gave them. One that is absent keeps its value, or its default.
struct WebhookInput {
  std::optional<std::string> url;
  std::optional<std::string> description;
  std::optional<std::vector<std::string>> events;
  std::optional<bool> enabled;
};

// What owners do with their workspace's webhooks. Another workspace's are not found. Calls block.
class WebhookService {
 public:
  WebhookService(Database& primary, FetchPolicy policy, const Clock& clock)
      : primary_(primary), policy_(std::move(policy)), clock_(clock) {}

  Result<std::vector<Webhook>> list(const Principal& principal);
  Result<Webhook> get(const Principal& principal, WebhookId id);
  Result<Webhook> create(const Principal& principal, const WebhookInput& input);
  Result<Webhook> edit(const Principal& principal, WebhookId id, const WebhookInput& input);
  Result<Webhook> rotate_secret(const Principal& principal, WebhookId id);
  Status remove(const Principal& principal, WebhookId id);

  // Newest first, from before the delivery `before` if one is named.
  Result<std::vector<Delivery>> deliveries(const Principal& principal, WebhookId id,
                                           std::optional<DeliveryStatus> status, std::string_view before,
                                           std::size_t limit);
  Result<Delivery> delivery(const Principal& principal, WebhookId id, std::string_view delivery_id);
  // Both put the message ahead of those that wait.
  Result<Delivery> ping(const Principal& principal, WebhookId id);
  Result<Delivery> retry(const Principal& principal, WebhookId id, std::string_view delivery_id);

 private:
  Status apply_input(const WebhookInput& input, Webhook& webhook) const;
  // Runs `work` on the webhook under its lock, and saves it.
  Result<Webhook> change(const Principal& principal, WebhookId id, FunctionRef<Status(Connection&, Webhook&)> work);

  Database& primary_;
  FetchPolicy policy_;
  const Clock& clock_;
};

}  // namespace curto
