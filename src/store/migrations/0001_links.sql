-- One row, filled in at the first start.
CREATE TABLE install (
  code_key BYTEA,
  -- The database's own name for its history, and when its server started, to notice a promotion or a restore.
  lineage TEXT NOT NULL,
  server_start TEXT NOT NULL
);
INSERT INTO install (lineage, server_start) VALUES ('', '');

CREATE TABLE id_ranges (
  region BIGINT PRIMARY KEY,
  next_id BIGINT NOT NULL,
  leased_at BIGINT NOT NULL
);

-- The change feed: a row for each commit that changed where a code leads. The last row is never pruned.
CREATE TABLE changes (
  version {{#sqlite}}INTEGER{{/sqlite}}{{#postgres}}BIGINT{{/postgres}} PRIMARY KEY,
  history BIGINT NOT NULL,
  made_at BIGINT NOT NULL,
  lookup_keys BYTEA
);
INSERT INTO changes (version, history, made_at) VALUES (0, 0, 0);

-- A row for each code. A link with several codes is repeated in each of them, so that a redirect reads one partition.
-- Rows are never deleted: a deleted link's rows are the tombstones that keep its codes from being used again.
CREATE TABLE links (
  {{#sqlite}}row_id INTEGER PRIMARY KEY,{{/sqlite}}
  domain_id BIGINT NOT NULL,
  id BIGINT NOT NULL,
  workspace_id BIGINT NOT NULL,
  -- Who made it: a key, a user, or neither for a command.
  creator_key_id BIGINT,
  creator_user_id BIGINT,
  created_at BIGINT NOT NULL,
  updated_at BIGINT,
  starts_at BIGINT,
  expires_at BIGINT,
  deleted_at BIGINT,
  max_clicks BIGINT,
  -- The clicks that the link had before it was imported.
  imported_clicks BIGINT,
  -- Of all that reuse_existing compares.
  reuse_hash BIGINT NOT NULL,
  redirect_type SMALLINT NOT NULL,
  forward_query SMALLINT NOT NULL,
  forward_path SMALLINT NOT NULL,
  is_alias SMALLINT NOT NULL,
  -- Whether this is the code that the link shows, and whether it has others.
  is_current SMALLINT NOT NULL,
  is_renamed SMALLINT NOT NULL,
  status TEXT NOT NULL,
  folded TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL,
  code TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL,
  destination TEXT NOT NULL,
  title TEXT NOT NULL,
  -- One on each line.
  tags TEXT NOT NULL,
  password_hash TEXT NOT NULL,
  -- These three are JSON, or empty.
  rules TEXT NOT NULL,
  warning TEXT NOT NULL DEFAULT '',
  takedown TEXT NOT NULL DEFAULT '',
  -- A code has one folded form, so this is also the unique index on (domain, code).
  CONSTRAINT links_by_code UNIQUE (folded, domain_id, code)
){{#postgres}} PARTITION BY HASH (folded){{/postgres}};

{{#postgres}}
DO $$ BEGIN
  FOR part IN 0..15 LOOP
    EXECUTE format('CREATE TABLE links_%s PARTITION OF links FOR VALUES WITH (MODULUS 16, REMAINDER %s)', part, part);
  END LOOP;
END $$;
{{/postgres}}

CREATE INDEX links_by_id ON links (id);
CREATE INDEX links_by_age ON links (workspace_id, created_at, id) WHERE is_current = 1 AND deleted_at IS NULL;
CREATE INDEX links_by_status ON links (workspace_id, status, created_at, id)
  WHERE is_current = 1 AND deleted_at IS NULL AND status <> 'active';
CREATE INDEX links_by_creator ON links (workspace_id, creator_user_id, created_at, id)
  WHERE is_current = 1 AND deleted_at IS NULL AND creator_user_id IS NOT NULL;
CREATE INDEX links_by_domain ON links (workspace_id, domain_id, created_at, id)
  WHERE is_current = 1 AND deleted_at IS NULL AND domain_id <> 0;
CREATE INDEX links_deleted ON links (workspace_id, created_at, id) WHERE is_current = 1 AND deleted_at IS NOT NULL;
CREATE INDEX links_by_expiry ON links (expires_at) WHERE status = 'active' AND expires_at IS NOT NULL;
CREATE INDEX links_by_reuse ON links (reuse_hash) WHERE status = 'active' AND deleted_at IS NULL;

CREATE TABLE link_tags (
  workspace_id BIGINT NOT NULL,
  tag TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  link_id BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, tag, created_at, link_id)
){{#sqlite}} WITHOUT ROWID{{/sqlite}};

-- How many links that are not deleted have each tag. The empty tag counts all of the workspace's.
CREATE TABLE link_counts (
  workspace_id BIGINT NOT NULL,
  tag TEXT {{#postgres}}COLLATE "C"{{/postgres}} NOT NULL,
  links BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, tag)
){{#sqlite}} WITHOUT ROWID{{/sqlite}};

-- What has been spent of each click limit. It is the one table that visits write to.
CREATE TABLE click_limits (
  link_id BIGINT PRIMARY KEY,
  spent BIGINT NOT NULL,
  -- Set by the last click, until the housekeeper has marked the link expired.
  used_up SMALLINT NOT NULL
);
CREATE INDEX click_limits_used_up ON click_limits (link_id) WHERE used_up = 1;

CREATE TABLE idempotency_keys (
  workspace_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  request_hash BYTEA NOT NULL,
  domain_id BIGINT NOT NULL,
  code TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, name)
){{#sqlite}} WITHOUT ROWID{{/sqlite}};
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- Search is by trigrams. store/link_search.cpp repeats the expressions that are indexed here.
{{#postgres}}
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE INDEX links_by_text ON links USING gin (
  replace(lower((code || ' ' || title || ' ' || tags || ' ' || destination) COLLATE "und-x-icu"), 'ς', 'σ') gin_trgm_ops);
-- A word of Chinese or an emoji is too short for a trigram, so characters outside ASCII have an index of their own.
CREATE INDEX links_by_character ON links USING gin (string_to_array(regexp_replace(
  replace(lower((code || title || tags) COLLATE "und-x-icu"), 'ς', 'σ') COLLATE "C", '[[:ascii:]]', '', 'g'), NULL))
  WHERE octet_length(code || title || tags) <> length(code || title || tags);
{{/postgres}}
{{#sqlite}}
-- Three private-use characters stand for the workspace, so that a search passes over the others' links. Coming last,
-- they also make each character of the text the start of a trigram, by which a shorter word is found.
CREATE VIEW search_texts AS SELECT row_id,
  replace(lower(code || ' ' || title || ' ' || tags || ' ' || destination), 'ς', 'σ') ||
  char(0xF0000, 0xF0000 + workspace_id / 0x8000, 0xF0000 + workspace_id % 0x8000) AS text FROM links;

-- The index has an entry for each four rows. Neighbours share many trigrams, so that saves half of its size.
CREATE VIEW search_entries AS SELECT row_id AS last_row, row_id / 4 AS entry,
  (SELECT group_concat(text, '') FROM search_texts WHERE row_id BETWEEN last.row_id - 3 AND last.row_id) AS text
  FROM links AS last WHERE row_id % 4 = 3;
CREATE VIRTUAL TABLE search_index
  USING fts5(text, content = '', tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);
INSERT INTO search_index (search_index, rank) VALUES ('automerge', 8), ('hashsize', 2097152);
CREATE VIRTUAL TABLE search_trigrams USING fts5vocab(search_index, row);

-- New rows are indexed in the background, in strides, and are searched one by one until then.
CREATE TABLE search_strides (
  last_row INTEGER PRIMARY KEY,
  -- The greatest created_at up to that row. Imports and renames put rows out of the order of age.
  newest BIGINT NOT NULL
);
INSERT INTO search_strides (last_row, newest) VALUES (-1, 0);

CREATE TRIGGER unindex_link BEFORE UPDATE OF title, tags, destination ON links
WHEN (old.title, old.tags, old.destination) <> (new.title, new.tags, new.destination)
  AND old.row_id <= (SELECT MAX(last_row) FROM search_strides) BEGIN
  INSERT INTO search_index (search_index, rowid, text) SELECT 'delete', entry, text FROM search_entries
    WHERE last_row = old.row_id | 3;
END;
CREATE TRIGGER reindex_link AFTER UPDATE OF title, tags, destination ON links
WHEN (old.title, old.tags, old.destination) <> (new.title, new.tags, new.destination)
  AND old.row_id <= (SELECT MAX(last_row) FROM search_strides) BEGIN
  INSERT INTO search_index (rowid, text) SELECT entry, text FROM search_entries WHERE last_row = old.row_id | 3;
END;
{{/sqlite}}
