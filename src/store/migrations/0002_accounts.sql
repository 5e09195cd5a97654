-- The last number given to a workspace, user, key or invitation, so that none is given twice.
CREATE TABLE account_ids (
  name TEXT PRIMARY KEY,
  last_id BIGINT NOT NULL
);

-- An erased workspace keeps its row, without its names, as the mark from which the rest of it is cleared.
CREATE TABLE workspaces (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL,
  -- What commands and settings call it. Only operators give one, so a stranger cannot take a name that they will use.
  handle TEXT UNIQUE,
  created_at BIGINT NOT NULL,
  erased_at BIGINT
);
CREATE INDEX workspaces_erased ON workspaces (id) WHERE erased_at IS NOT NULL;

-- NULL is no limit.
CREATE TABLE workspace_policies (
  workspace_id BIGINT PRIMARY KEY REFERENCES workspaces (id),
  max_links BIGINT,
  max_domains BIGINT,
  max_members BIGINT,
  max_keys BIGINT,
  max_webhooks BIGINT,
  creates_per_minute BIGINT,
  aliases_allowed SMALLINT NOT NULL,
  alias_min_length BIGINT NOT NULL,
  alias_max_length BIGINT NOT NULL,
  alias_pattern TEXT NOT NULL,
  -- One on each line.
  reserved_words TEXT NOT NULL
);

-- A removed user keeps a row with no identity, so that links and the audit log can still say who it was.
CREATE TABLE users (
  id BIGINT PRIMARY KEY,
  -- The email address in lower case, or else an OpenID issuer, a space and a subject.
  identity TEXT UNIQUE,
  email TEXT NOT NULL,
  name TEXT NOT NULL,
  -- Empty for a user of an OpenID provider.
  password_hash TEXT NOT NULL,
  is_operator SMALLINT NOT NULL,
  totp_secret BYTEA NOT NULL,
  -- The last time step whose code was used. 0 until the secret is confirmed.
  totp_step BIGINT NOT NULL,
  created_at BIGINT NOT NULL
);

CREATE TABLE recovery_codes (
  user_id BIGINT NOT NULL REFERENCES users (id),
  hash BYTEA NOT NULL,
  PRIMARY KEY (user_id, hash)
);

CREATE TABLE members (
  workspace_id BIGINT NOT NULL REFERENCES workspaces (id),
  user_id BIGINT NOT NULL REFERENCES users (id),
  role TEXT NOT NULL,
  from_groups SMALLINT NOT NULL,
  joined_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Of every token, here and below, only the SHA-256 is kept.
CREATE TABLE logins (
  hash BYTEA PRIMARY KEY,
  user_id BIGINT NOT NULL REFERENCES users (id),
  expires_at BIGINT NOT NULL
);
CREATE INDEX logins_by_user ON logins (user_id);
CREATE INDEX logins_by_expiry ON logins (expires_at);

CREATE TABLE setup_tokens (
  hash BYTEA PRIMARY KEY,
  expires_at BIGINT NOT NULL
);

-- A revoked key keeps a row with no hash, for its name in the audit log.
CREATE TABLE api_keys (
  id BIGINT PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces (id),
  user_id BIGINT REFERENCES users (id),
  hash BYTEA UNIQUE,
  name TEXT NOT NULL,
  hint TEXT NOT NULL,
  role TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT,
  last_used_at BIGINT
);
CREATE INDEX api_keys_by_workspace ON api_keys (workspace_id, id);
CREATE INDEX api_keys_by_user ON api_keys (user_id);

CREATE TABLE invitations (
  id BIGINT PRIMARY KEY,
  workspace_id BIGINT NOT NULL REFERENCES workspaces (id),
  hash BYTEA NOT NULL UNIQUE,
  role TEXT NOT NULL,
  note TEXT NOT NULL,
  -- Who made it. It works only while they could make it again.
  user_id BIGINT,
  key_id BIGINT,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX invitations_by_workspace ON invitations (workspace_id, id);

-- Tries at a password or a code, counted here so that a limit holds across nodes.
CREATE TABLE guesses (
  subject BYTEA PRIMARY KEY,
  tries BIGINT NOT NULL,
  ends_at BIGINT NOT NULL
);
CREATE INDEX guesses_by_end ON guesses (ends_at);

-- There is a row for every new link, so it holds numbers where it can, and has no foreign key to check.
CREATE TABLE audit_log (
  id {{#sqlite}}INTEGER PRIMARY KEY{{/sqlite}}{{#postgres}}BIGSERIAL{{/postgres}},
  made_at BIGINT NOT NULL,
  subject_id BIGINT NOT NULL,
  -- A request ID of sixteen hex digits is kept as a number, and any other as text.
  request_number BIGINT,
  -- 0 for the install's own log.
  workspace_id INTEGER NOT NULL,
  key_id INTEGER,
  user_id INTEGER,
  -- An AuditAction. Those below 16 are about links.
  action SMALLINT NOT NULL,
  request_text TEXT,
  before_json TEXT,
  after_json TEXT
);
-- SQLite ends every index with the row's ID anyway.
CREATE INDEX audit_by_workspace ON audit_log (workspace_id{{#postgres}}, id{{/postgres}});
CREATE INDEX audit_by_subject ON audit_log (subject_id{{#postgres}}, id{{/postgres}});
CREATE INDEX audit_without_links ON audit_log (workspace_id{{#postgres}}, id{{/postgres}}) WHERE action >= 16;

{{#sqlite}}
CREATE TRIGGER audit_stays BEFORE UPDATE ON audit_log BEGIN
  SELECT RAISE(ABORT, 'the audit log is append-only');
END;
CREATE TRIGGER audit_stays_until_erased BEFORE DELETE ON audit_log
WHEN NOT EXISTS (SELECT 1 FROM workspaces WHERE id = old.workspace_id AND erased_at IS NOT NULL) BEGIN
  SELECT RAISE(ABORT, 'the audit log is append-only');
END;
{{/sqlite}}
{{#postgres}}
CREATE FUNCTION keep_audit_entry() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  IF TG_OP = 'DELETE' AND EXISTS (SELECT 1 FROM workspaces WHERE id = OLD.workspace_id AND erased_at IS NOT NULL) THEN
    RETURN OLD;
  END IF;
  RAISE EXCEPTION 'the audit log is append-only';
END $$;
CREATE TRIGGER audit_stays BEFORE UPDATE OR DELETE ON audit_log FOR EACH ROW EXECUTE FUNCTION keep_audit_entry();
{{/postgres}}
