#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/webhook.hpp"
#include "store/database.hpp"

namespace curto::webhook_store {

// The outbox. Call both in the transaction of the change, so that a message exists exactly when the change does.
std::vector<WebhookId> subscribers(Connection& connection, WorkspaceId workspace, WebhookEvent event);
// `data_json` becomes the message's `data`. It costs no round trip.
void enqueue(Connection& connection, std::span<const WebhookId> webhooks, WebhookEvent event,
             std::string_view data_json, Time now);

// Must come before the reads of a transaction that changes a webhook's row. The outbox does not need it.
void lock(Connection& connection);

// These pass over deleted webhooks.
std::optional<Webhook> find(Connection& connection, WebhookId id);
// Oldest first.
std::vector<Webhook> list(Connection& connection, WorkspaceId workspace);
// In every workspace.
std::vector<Webhook> wanting(Connection& connection, WebhookEvent event);

void save(Connection& connection, const Webhook& webhook);
// Its deliveries are cleared later.
void remove(Connection& connection, WebhookId id);

struct Due {
  WebhookId id = 0;
  WorkspaceId workspace = 0;
};
// The webhooks that have a delivery to attempt, and are neither paused nor leased. The least recently served is first.
std::vector<Due> due(Connection& connection, Time now);
// False if another worker has the webhook.
bool lease(Connection& connection, WebhookId id, Time now, Time until);
// False if the lease that ran to `until` has since gone to another worker.
bool release(Connection& connection, WebhookId id, Time until, Time now);

}  // namespace curto::webhook_store
