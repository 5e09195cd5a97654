#include "store/webhook_store.hpp"

#include <fmt/core.h>

#include "store/delivery_store.hpp"

namespace curto::webhook_store {
namespace {

constexpr std::string_view kColumns =
    "id, workspace_id, url, description, events, is_enabled, disabled_reason, secret, old_secret, old_secret_until, "
    "created_at, failures, failing_since, paused_until, clicks_from";

std::vector<Webhook> select(Connection& connection, std::string_view where, Params params) {
  std::vector<Webhook> webhooks;
  const std::string sql = fmt::format("SELECT {} FROM webhooks WHERE is_deleted = 0 AND {}", kColumns, where);
  connection.query(sql, params, [&](const Row& row) {
    webhooks.push_back({.id = row.integer(0),
                        .workspace = row.integer(1),
                        .url = std::string(row.text(2)),
                        .description = std::string(row.text(3)),
                        .events = static_cast<WebhookEvents>(row.integer(4)),
                        .enabled = row.integer(5) != 0,
                        .disabled_reason = std::string(row.text(6)),
                        .secret = std::string(row.text(7)),
                        .old_secret = std::string(row.text(8)),
                        .old_secret_until = row.time(9),
                        .created_at = row.time(10),
                        .failures = row.integer(11),
                        .failing_since = row.optional_time(12),
                        .paused_until = row.time(13),
                        .clicks_from = row.time(14)});
  });
  return webhooks;
}

}  // namespace

std::vector<WebhookId> subscribers(Connection& connection, WorkspaceId workspace, WebhookEvent event) {
  std::vector<WebhookId> ids;
  connection.query("SELECT id FROM webhooks WHERE workspace_id = $1 AND is_enabled = 1 AND (events & $2) <> 0",
                   {workspace, bit_of(event)}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

void enqueue(Connection& connection, std::span<const WebhookId> webhooks, WebhookEvent event,
             std::string_view data_json, Time now) {
  for (const WebhookId webhook : webhooks) {
    delivery_store::insert(connection, {.webhook = webhook,
                                        .id = make_delivery_id(now),
                                        .event = event,
                                        .created_at = now,
                                        .next_attempt_at = now,
                                        .data = std::string(data_json)});
  }
}

void lock(Connection& connection) { connection.lock("webhooks"); }

std::optional<Webhook> find(Connection& connection, WebhookId id) {
  std::vector<Webhook> found = select(connection, "id = $1", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Webhook> list(Connection& connection, WorkspaceId workspace) {
  return select(connection, "workspace_id = $1 ORDER BY created_at, id", {workspace});
}

std::vector<Webhook> wanting(Connection& connection, WebhookEvent event) {
  return select(connection, "is_enabled = 1 AND (events & $1) <> 0", {bit_of(event)});
}

void save(Connection& connection, const Webhook& webhook) {
  connection.execute(
      fmt::format("INSERT INTO webhooks ({}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) "
                  "ON CONFLICT (id) DO UPDATE SET url = $3, description = $4, events = $5, is_enabled = $6, "
                  "disabled_reason = $7, secret = $8, old_secret = $9, old_secret_until = $10, failures = $12, "
                  "failing_since = $13, paused_until = $14, clicks_from = $15",
                  kColumns),
      {webhook.id, webhook.workspace, webhook.url, webhook.description, webhook.events, webhook.enabled,
       webhook.disabled_reason, Blob{webhook.secret}, Blob{webhook.old_secret}, webhook.old_secret_until,
       webhook.created_at, webhook.failures, webhook.failing_since, webhook.paused_until, webhook.clicks_from});
}

void remove(Connection& connection, WebhookId id) {
  connection.execute("UPDATE webhooks SET is_deleted = 1, is_enabled = 0 WHERE id = $1", {id});
}

std::vector<Due> due(Connection& connection, Time now) {
  std::vector<Due> found;
  // MIN makes it one step into the index for each webhook, however long its backlog is.
  connection.query(
      "SELECT id, workspace_id FROM webhooks WHERE is_enabled = 1 AND leased_until <= $1 AND paused_until <= $1 AND "
      "(SELECT MIN(next_attempt_at) FROM webhook_deliveries WHERE webhook_id = webhooks.id AND status = 'pending') "
      "<= $1 ORDER BY leased_until",
      {now}, [&](const Row& row) { found.push_back({row.integer(0), row.integer(1)}); });
  return found;
}

bool lease(Connection& connection, WebhookId id, Time now, Time until) {
  return connection
      .query_integer("UPDATE webhooks SET leased_until = $1 WHERE id = $2 AND leased_until <= $3 RETURNING id",
                     {until, id, now})
      .has_value();
}

bool release(Connection& connection, WebhookId id, Time until, Time now) {
  return connection
      .query_integer("UPDATE webhooks SET leased_until = $1 WHERE id = $2 AND leased_until = $3 RETURNING id",
                     {now, id, until})
      .has_value();
}

}  // namespace curto::webhook_store
