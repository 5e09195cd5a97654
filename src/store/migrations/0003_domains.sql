-- Domains besides the default one, which is domain 0 and has no row.
CREATE TABLE domains (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  -- NULL where every workspace may use it.
  workspace_id BIGINT REFERENCES workspaces (id),
  created_at BIGINT NOT NULL,
  removed_at BIGINT
);
