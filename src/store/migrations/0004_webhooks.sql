CREATE TABLE webhooks (
  id BIGINT PRIMARY KEY,
  workspace_id BIGINT NOT NULL,
  url TEXT NOT NULL,
  description TEXT NOT NULL,
  -- A bit for each event.
  events BIGINT NOT NULL,
  is_enabled SMALLINT NOT NULL,
  disabled_reason TEXT NOT NULL,
  secret BYTEA NOT NULL,
  old_secret BYTEA NOT NULL,
  old_secret_until BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  failures BIGINT NOT NULL,
  failing_since BIGINT,
  paused_until BIGINT NOT NULL,
  clicks_from BIGINT NOT NULL,
  -- One worker at a time delivers to a webhook.
  leased_until BIGINT NOT NULL DEFAULT 0,
  -- The row stays until its deliveries have been cleared.
  is_deleted SMALLINT NOT NULL DEFAULT 0
);
CREATE INDEX webhooks_by_workspace ON webhooks (workspace_id);

-- The outbox and the delivery log in one. A row is written in the transaction of the change that it tells of.
CREATE TABLE webhook_deliveries (
  webhook_id BIGINT NOT NULL,
  id TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL,
  event TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending',
  created_at BIGINT NOT NULL,
  next_attempt_at BIGINT NOT NULL,
  attempts BIGINT NOT NULL DEFAULT 0,
  last_attempt_at BIGINT,
  response_status BIGINT NOT NULL DEFAULT 0,
  duration BIGINT NOT NULL DEFAULT 0,
  error TEXT NOT NULL DEFAULT '',
  data TEXT NOT NULL,
  PRIMARY KEY (webhook_id, id)
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX webhook_deliveries_unsent ON webhook_deliveries (webhook_id, status, id) WHERE status <> 'succeeded';
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (created_at);
