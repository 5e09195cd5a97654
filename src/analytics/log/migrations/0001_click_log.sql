-- The key of the hash that tells visitors apart. Every node must use the same one.
CREATE TABLE click_visitor_key (
  id BIGINT PRIMARY KEY CHECK (id = 1),
  secret BYTEA NOT NULL
);

-- The click log, unless Redis or Kafka carries it. A row goes as soon as its batch is rolled up.
CREATE TABLE click_log (
  id {{#sqlite}}INTEGER PRIMARY KEY AUTOINCREMENT{{/sqlite}}{{#postgres}}BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY{{/postgres}},
  batch BYTEA NOT NULL
);
{{#postgres}}
ALTER TABLE click_log ALTER batch SET STORAGE EXTERNAL;
{{/postgres}}

-- The batches that workers are busy with. It is a table of its own so that a claim does not rewrite its batch.
CREATE TABLE click_log_claims (
  id BIGINT PRIMARY KEY,
  expires_at BIGINT NOT NULL
);

-- The lines of a CDN's log that have been counted: eight bytes of a hash of each, by the second of its click.
CREATE TABLE edge_lines (
  click_second BIGINT NOT NULL,
  batch BIGINT NOT NULL,
  hashes BYTEA NOT NULL,
  PRIMARY KEY (click_second, batch)
);
