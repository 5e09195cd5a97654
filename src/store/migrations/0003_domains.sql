-- The default domain, and each name that has ever been proved. Rows are never deleted, so a name keeps its ID.
CREATE TABLE domains (
  id BIGINT PRIMARY KEY,
  name TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL UNIQUE,
  -- Who holds it, or last did.
  workspace_id BIGINT NOT NULL,
  is_shared SMALLINT NOT NULL,
  was_shared SMALLINT NOT NULL,
  is_removed SMALLINT NOT NULL,
  root_url TEXT NOT NULL,
  not_found_url TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  -- Each change gives the row the next number, so nodes read only what has changed.
  version BIGINT NOT NULL UNIQUE
);
CREATE INDEX domains_by_workspace ON domains (workspace_id, name) WHERE is_removed = 0;
CREATE INDEX domains_shared ON domains (name) WHERE is_shared = 1 AND is_removed = 0;
INSERT INTO domains VALUES (0, '', 0, 1, 1, 0, '', '', 0, 1);

-- Names that wait for their DNS record. Several workspaces may claim the same one.
CREATE TABLE domain_claims (
  workspace_id BIGINT NOT NULL,
  name TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL,
  token TEXT NOT NULL,
  root_url TEXT NOT NULL,
  not_found_url TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  checked_at BIGINT,
  problem TEXT NOT NULL,
  next_check_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, name)
);
CREATE INDEX domain_claims_due ON domain_claims (next_check_at);

-- A workspace proves all of its names with one token, so a record that is still there proves a name again.
CREATE TABLE domain_tokens (
  workspace_id BIGINT PRIMARY KEY,
  token TEXT NOT NULL
);
