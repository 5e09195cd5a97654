#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "model/ids.hpp"

namespace curto {

// Random, and below 2^53, so that it tells nothing of other workspaces and JavaScript can hold it.
using WebhookId = std::int64_t;

// Nobody subscribes to `ping`: it is sent on request.
enum class WebhookEvent : std::uint8_t { link_created, link_updated, link_deleted, link_clicked, ping };
constexpr std::array<std::string_view, 5> kWebhookEventNames{"link.created", "link.updated", "link.deleted",
                                                             "link.clicked", "ping"};
constexpr std::string_view to_string(WebhookEvent event) { return kWebhookEventNames[static_cast<std::size_t>(event)]; }

// A set of events, with this bit for each.
using WebhookEvents = std::uint32_t;
constexpr WebhookEvents bit_of(WebhookEvent event) { return 1U << static_cast<unsigned>(event); }
std::vector<std::string_view> event_names(WebhookEvents events);

struct Webhook {
  WebhookId id = 0;
  WorkspaceId workspace = 0;
  std::string url;
  std::string description;
  WebhookEvents events = 0;
  bool enabled = true;
  // Where the service disabled it.
  std::string disabled_reason;
  // Raw bytes. After a rotation, the old one also signs for a time.
  std::string secret;
  std::string old_secret;
  Time old_secret_until;
  Time created_at;
  // How many rounds of deliveries in a row have had no success, and since when.
  std::int64_t failures = 0;
  std::optional<Time> failing_since;
  // Nothing is sent before this, so that a receiver that is down is not flooded.
  Time paused_until;
  // The clicks before this have been put into messages.
  Time clicks_from;

  [[nodiscard]] bool wants(WebhookEvent event) const { return enabled && (events & bit_of(event)) != 0; }
};

enum class DeliveryStatus : std::uint8_t { pending, succeeded, failed };
constexpr std::array<std::string_view, 3> kDeliveryStatusNames{"pending", "succeeded", "failed"};
constexpr std::string_view to_string(DeliveryStatus status) {
  return kDeliveryStatusNames[static_cast<std::size_t>(status)];
}

// One message to one webhook, and how its last attempt went.
struct Delivery {
  WebhookId webhook = 0;
  // Ordered by time, and never used again, even by a database that was restored.
  std::string id;
  WebhookEvent event = WebhookEvent::ping;
  DeliveryStatus status = DeliveryStatus::pending;
  Time created_at;
  Time next_attempt_at;
  std::int64_t attempts = 0;
  std::optional<Time> last_attempt_at;
  // 0 where there was no answer.
  int response_status = 0;
  Duration duration{};
  std::string error;
  // JSON. Empty where it was not read, or is no longer kept.
  std::string data;

  // What is sent.
  [[nodiscard]] std::string body() const;
};

std::string make_delivery_id(Time now);

// A secret as Standard Webhooks libraries take it.
std::string format_webhook_secret(std::string_view secret);
// The value of the header webhook-signature, for a message whose webhook-timestamp is `now`.
std::string sign_message(const Webhook& webhook, std::string_view id, Time now, std::string_view body);

}  // namespace curto
