#include "links/webhooks/retry_rules.hpp"

#include <algorithm>
#include <array>

#include "base/crypto.hpp"

namespace curto::retry_rules {
namespace {

using namespace std::chrono_literals;

constexpr auto kDelays = std::to_array<Duration>({5s, 30s, 5min, 30min, 2h, 5h, 10h, 14h, 20h, 24h});
constexpr int kGone = 410;

constexpr Duration kFirstPause = 250ms;
constexpr Duration kLongestPause = 1min;
// It takes both to disable a webhook, so that two stray failures days apart do not.
constexpr Duration kLongestFailure = std::chrono::days(3);
constexpr std::int64_t kFewestFailures = 10;

// From 90 to 110 percent.
Duration jitter(Duration delay) { return delay * static_cast<int>(900 + (random_number() % 201)) / 1000; }

void disable(Webhook& webhook, std::string reason) {
  webhook.enabled = false;
  webhook.disabled_reason = std::move(reason);
}

}  // namespace

void count_attempt(Delivery& delivery, Time now) {
  const auto earlier = static_cast<std::size_t>(delivery.attempts++);
  if (delivery.response_status / 100 == 2) {
    delivery.status = DeliveryStatus::succeeded;
    // A week of them would take many times the room of the clicks themselves.
    if (delivery.event == WebhookEvent::link_clicked) delivery.data.clear();
  } else if (earlier >= kDelays.size() || delivery.event == WebhookEvent::ping || delivery.response_status == kGone) {
    delivery.status = DeliveryStatus::failed;
  } else {
    delivery.next_attempt_at = now + jitter(kDelays.at(earlier));
  }
}

void judge_round(Webhook& webhook, std::span<const Delivery> round, Time now) {
  if (round.empty()) return;
  if (std::ranges::count(round, DeliveryStatus::succeeded, &Delivery::status) > 0) {
    forgive(webhook);
  } else {
    const std::int64_t doublings = std::min<std::int64_t>(webhook.failures++, 16);
    webhook.paused_until = now + std::min(kLongestPause, kFirstPause * (1U << static_cast<unsigned>(doublings)));
    webhook.failing_since = webhook.failing_since.value_or(now);
    if (webhook.failures >= kFewestFailures && now - *webhook.failing_since >= kLongestFailure) {
      disable(webhook, "Every delivery has failed for three days.");
    }
  }
  if (std::ranges::count(round, kGone, &Delivery::response_status) > 0) {
    disable(webhook, "The receiver answered 410 Gone.");
  }
}

void forgive(Webhook& webhook) {
  webhook.failures = 0;
  webhook.failing_since.reset();
  webhook.paused_until = {};
}

}  // namespace curto::retry_rules
