#include "model/webhook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"

namespace curto {
namespace {

std::string sign(std::string_view secret, std::string_view content) {
  return "v1," + to_standard_base64(hmac_sha256(secret, content));
}

}  // namespace

std::vector<std::string_view> event_names(WebhookEvents events) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < kWebhookEventNames.size(); ++i) {
    if ((events & bit_of(static_cast<WebhookEvent>(i))) != 0) names.push_back(kWebhookEventNames[i]);
  }
  return names;
}

std::string Delivery::body() const {
  return fmt::format(R"({{"type":"{}","timestamp":"{}","data":{}}})", to_string(event), format_time(created_at), data);
}

std::string make_delivery_id(Time now) {
  // The low bits keep the order of one thread's messages within a millisecond.
  thread_local std::int64_t last = 0;
  last = std::max(last + 1, to_millis(now) * 0x10000);
  return fmt::format("msg_{:016x}{:016x}", last, random_number());
}

std::string format_webhook_secret(std::string_view secret) { return "whsec_" + to_standard_base64(secret); }

std::string sign_message(const Webhook& webhook, std::string_view id, Time now, std::string_view body) {
  const std::string content = fmt::format("{}.{}.{}", id, to_millis(now) / 1000, body);
  const std::string signature = sign(webhook.secret, content);
  return now < webhook.old_secret_until ? signature + " " + sign(webhook.old_secret, content) : signature;
}

}  // namespace curto
