#include "links/webhooks/webhook_service.hpp"

#include <fmt/core.h>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "links/webhooks/retry_rules.hpp"
#include "model/url.hpp"
#include "store/account_store.hpp"
#include "store/audit_store.hpp"
#include "store/delivery_store.hpp"
#include "store/webhook_store.hpp"

namespace curto {
namespace {

// Each adds a row to the commit of every change of a link, whatever the workspace's quota is.
constexpr std::ptrdiff_t kMaxWebhooks = 50;
constexpr std::size_t kMaxDescriptionCharacters = 200;
constexpr std::size_t kSecretBytes = 32;
constexpr Duration kOldSecretLifetime = std::chrono::hours(24);
constexpr WebhookEvents kDefaultEvents =
    bit_of(WebhookEvent::link_created) | bit_of(WebhookEvent::link_updated) | bit_of(WebhookEvent::link_deleted);

Result<Webhook> own(std::optional<Webhook> webhook, const Principal& principal) {
  if (webhook && webhook->workspace == principal.workspace) return std::move(*webhook);
  return not_found("This workspace has no such webhook.");
}

Error no_such_delivery() { return not_found("This webhook has no such delivery."); }

// The owner is waiting to see this message arrive, so a pause is cut short.
Status resume(Webhook& webhook) {
  webhook.paused_until = {};
  return webhook.enabled ? Status{} : conflict("The webhook is disabled. Enable it first.");
}

Result<WebhookEvents> parse_events(const std::vector<std::string>& names) {
  const Error refusal =
      invalid("events", "events must be one or more of link.created, link.updated, link.deleted and link.clicked.");
  WebhookEvents events = 0;
  for (const std::string& name : names) {
    const auto event = parse_name<WebhookEvent>(kWebhookEventNames, name);
    if (!event || event == WebhookEvent::ping) return refusal;
    events |= bit_of(*event);
  }
  return events == 0 ? Result<WebhookEvents>(refusal) : events;
}

// For the audit log, which cannot be corrected. A receiver's URL often is a secret, so only its host is shown.
std::string describe(const Webhook& webhook) {
  const Result<Url> url = parse_url(webhook.url);
  const std::vector<std::string_view> events = event_names(webhook.events);
  return boost::json::serialize(boost::json::object{{"host", url ? url->host.text : ""},
                                                    {"url_digest", to_hex(sha256(webhook.url)).substr(0, 8)},
                                                    {"secret_digest", to_hex(sha256(webhook.secret)).substr(0, 8)},
                                                    {"description", webhook.description},
                                                    {"events", boost::json::array(events.begin(), events.end())},
                                                    {"enabled", webhook.enabled}});
}

}  // namespace

Result<std::vector<Webhook>> WebhookService::list(const Principal& principal) {
  return primary_.fetch([&](Connection& connection) { return webhook_store::list(connection, principal.workspace); });
}

Result<Webhook> WebhookService::get(const Principal& principal, WebhookId id) {
  auto found = primary_.fetch([&](Connection& connection) { return webhook_store::find(connection, id); });
  return found ? own(std::move(*found), principal) : found.error();
}

Result<Webhook> WebhookService::create(const Principal& principal, const WebhookInput& input) {
  if (!input.url) return invalid("url", "url is required.");
  Webhook webhook{.id = static_cast<WebhookId>(random_number() >> 12U) + 1,
                  .workspace = principal.workspace,
                  .events = kDefaultEvents,
                  .secret = random_bytes(kSecretBytes),
                  .created_at = clock_.now()};
  if (const Status valid = apply_input(input, webhook); !valid) return valid.error();
  const Status written = primary_.write([&](Connection& connection) -> Status {
    webhook_store::lock(connection);
    const auto used = std::ssize(webhook_store::list(connection, principal.workspace));
    if (used >= kMaxWebhooks) return forbidden("This workspace has reached the limit of 50 webhooks.");
    Status room =
        check_quota(account_store::read_policy(connection, principal.workspace).quotas.webhooks, used, "webhooks");
    if (!room) return room;
    webhook_store::save(connection, webhook);
    audit_store::append(connection, principal, {AuditAction::webhook_created, webhook.id, {}, describe(webhook)},
                        webhook.created_at);
    return {};
  });
  return written ? Result<Webhook>(std::move(webhook)) : written.error();
}

Result<Webhook> WebhookService::edit(const Principal& principal, WebhookId id, const WebhookInput& input) {
  return change(principal, id,
                [&](Connection& /*connection*/, Webhook& webhook) { return apply_input(input, webhook); });
}

Result<Webhook> WebhookService::rotate_secret(const Principal& principal, WebhookId id) {
  return change(principal, id, [&](Connection& /*connection*/, Webhook& webhook) {
    webhook.old_secret = std::exchange(webhook.secret, random_bytes(kSecretBytes));
    webhook.old_secret_until = clock_.now() + kOldSecretLifetime;
    return Status{};
  });
}

Status WebhookService::remove(const Principal& principal, WebhookId id) {
  return primary_.write([&](Connection& connection) -> Status {
    webhook_store::lock(connection);
    const Result<Webhook> webhook = own(webhook_store::find(connection, id), principal);
    if (!webhook) return webhook.error();
    webhook_store::remove(connection, id);
    audit_store::append(connection, principal, {AuditAction::webhook_deleted, id, describe(*webhook)}, clock_.now());
    return {};
  });
}

Result<std::vector<Delivery>> WebhookService::deliveries(const Principal& principal, WebhookId id,
                                                         std::optional<DeliveryStatus> status, std::string_view before,
                                                         std::size_t limit) {
  if (const Result<Webhook> webhook = get(principal, id); !webhook) return webhook.error();
  return primary_.fetch(
      [&](Connection& connection) { return delivery_store::list(connection, id, status, before, limit); });
}

Result<Delivery> WebhookService::delivery(const Principal& principal, WebhookId id, std::string_view delivery_id) {
  if (const Result<Webhook> webhook = get(principal, id); !webhook) return webhook.error();
  auto found =
      primary_.fetch([&](Connection& connection) { return delivery_store::find(connection, id, delivery_id); });
  if (!found) return found.error();
  return *found ? Result<Delivery>(std::move(**found)) : no_such_delivery();
}

Result<Delivery> WebhookService::ping(const Principal& principal, WebhookId id) {
  const Time now = clock_.now();
  const Delivery ping{
      .webhook = id, .id = make_delivery_id(now), .created_at = now, .data = fmt::format(R"({{"webhook_id":{}}})", id)};
  const Result<Webhook> changed = change(principal, id, [&](Connection& connection, Webhook& webhook) {
    delivery_store::insert(connection, ping);
    return resume(webhook);
  });
  return changed ? Result<Delivery>(ping) : changed.error();
}

Result<Delivery> WebhookService::retry(const Principal& principal, WebhookId id, std::string_view delivery_id) {
  std::optional<Delivery> delivery;
  const Result<Webhook> changed = change(principal, id, [&](Connection& connection, Webhook& webhook) -> Status {
    delivery = delivery_store::find(connection, id, delivery_id);
    if (!delivery) return no_such_delivery();
    if (delivery->data.empty()) return conflict("A batch of clicks is not kept once it has been delivered.");
    delivery->status = DeliveryStatus::pending;
    delivery->next_attempt_at = {};
    delivery_store::update(connection, *delivery);
    return resume(webhook);
  });
  return changed ? Result<Delivery>(std::move(delivery).value()) : changed.error();
}

Status WebhookService::apply_input(const WebhookInput& input, Webhook& webhook) const {
  const Webhook before = webhook;
  Result<std::string> url = input.url ? policy_.check_url(*input.url, "url") : webhook.url;
  if (!url) return url.error();
  Result<std::string> description =
      parse_line(input.description.value_or(webhook.description), "description", kMaxDescriptionCharacters);
  if (!description) return description.error();
  const Result<WebhookEvents> events = input.events ? parse_events(*input.events) : webhook.events;
  if (!events) return events.error();

  webhook.url = std::move(*url);
  webhook.description = std::move(*description);
  webhook.events = *events;
  webhook.enabled = input.enabled.value_or(webhook.enabled);
  if (webhook.enabled) webhook.disabled_reason.clear();
  if (webhook.url != before.url || webhook.enabled != before.enabled) retry_rules::forgive(webhook);
  if (!before.wants(WebhookEvent::link_clicked))
    webhook.clicks_from = std::chrono::floor<std::chrono::seconds>(clock_.now());
  return {};
}

Result<Webhook> WebhookService::change(const Principal& principal, WebhookId id,
                                       FunctionRef<Status(Connection&, Webhook&)> work) {
  Webhook changed;
  const Status written = primary_.write([&](Connection& connection) -> Status {
    webhook_store::lock(connection);
    const Result<Webhook> before = own(webhook_store::find(connection, id), principal);
    if (!before) return before.error();
    changed = *before;
    if (Status done = work(connection, changed); !done) return done;
    webhook_store::save(connection, changed);
    const AuditEntry entry{AuditAction::webhook_edited, id, describe(*before), describe(changed)};
    if (entry.before != entry.after) audit_store::append(connection, principal, entry, clock_.now());
    return {};
  });
  return written ? Result<Webhook>(std::move(changed)) : written.error();
}

}  // namespace curto
