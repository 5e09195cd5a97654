#include "store/domain_store.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace curto::domain_store {
namespace {

constexpr std::string_view kColumns =
    "id, name, workspace_id, is_shared, was_shared, is_removed, root_url, not_found_url, created_at";

std::vector<Domain> select(Connection& connection, std::string_view from, Params params) {
  std::vector<Domain> domains;
  connection.query(fmt::format("SELECT {} FROM {}", kColumns, from), params, [&](const Row& row) {
    domains.push_back({.id = row.integer(0),
                       .name = std::string(row.text(1)),
                       .workspace = row.integer(2),
                       .shared = row.integer(3) != 0,
                       .was_shared = row.integer(4) != 0,
                       .removed = row.integer(5) != 0,
                       .landing = {std::string(row.text(6)), std::string(row.text(7))},
                       .created_at = row.time(8)});
  });
  return domains;
}

constexpr std::string_view kClaimColumns =
    "workspace_id, name, token, root_url, not_found_url, created_at, checked_at, problem";

std::vector<DomainClaim> select_claims(Connection& connection, std::string_view where, Params params) {
  std::vector<DomainClaim> claims;
  connection.query(fmt::format("SELECT {} FROM domain_claims WHERE {}", kClaimColumns, where), params,
                   [&](const Row& row) {
                     claims.push_back({.workspace = row.integer(0),
                                       .name = std::string(row.text(1)),
                                       .token = std::string(row.text(2)),
                                       .landing = {std::string(row.text(3)), std::string(row.text(4))},
                                       .created_at = row.time(5),
                                       .checked_at = row.optional_time(6),
                                       .problem = std::string(row.text(7))});
                   });
  return claims;
}

template <typename T>
std::optional<T> first(std::vector<T> rows) {
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

}  // namespace

Position head(Connection& connection) {
  Position position;
  connection.query("SELECT (SELECT history FROM changes ORDER BY version DESC LIMIT 1), MAX(version) FROM domains", {},
                   [&](const Row& row) { position = {row.integer(0), row.integer(1)}; });
  return position;
}

std::vector<Domain> changed_since(Connection& connection, std::int64_t version) {
  return select(connection, "domains WHERE version > $1", {version});
}

void lock(Connection& connection) { connection.lock("domains"); }

std::optional<Domain> find(Connection& connection, std::string_view name) {
  return first(select(connection, "domains WHERE name = $1", {name}));
}

std::vector<Domain> list(Connection& connection, WorkspaceId workspace, std::string_view after, std::size_t limit) {
  return select(connection,
                "(SELECT * FROM domains WHERE is_removed = 0 AND workspace_id = $1 AND name > $2 "
                "UNION SELECT * FROM domains WHERE is_shared = 1 AND is_removed = 0 AND name > $2) AS usable "
                "ORDER BY name LIMIT $3",
                {workspace, after, limit});
}

std::int64_t count(Connection& connection, WorkspaceId workspace) {
  return connection
      .query_integer(
          "SELECT (SELECT COUNT(*) FROM domains WHERE is_removed = 0 AND workspace_id = $1) + "
          "(SELECT COUNT(*) FROM domain_claims WHERE workspace_id = $1)",
          {workspace})
      .value_or(0);
}

void save(Connection& connection, const Domain& domain) {
  connection.execute(
      fmt::format("INSERT INTO domains ({}, version) VALUES ((SELECT MAX(id) + 1 FROM domains), "
                  "$1, $2, $3, $4, $5, $6, $7, $8, (SELECT MAX(version) + 1 FROM domains)) "
                  "ON CONFLICT (name) DO UPDATE SET workspace_id = $2, is_shared = $3, was_shared = $4, "
                  "is_removed = $5, root_url = $6, not_found_url = $7, created_at = $8, version = excluded.version",
                  kColumns),
      {domain.name, domain.workspace, domain.shared, domain.was_shared, domain.removed, domain.landing.root_url,
       domain.landing.not_found_url, domain.created_at});
}

std::optional<DomainClaim> find_claim(Connection& connection, WorkspaceId workspace, std::string_view name) {
  return first(select_claims(connection, "workspace_id = $1 AND name = $2", {workspace, name}));
}

std::vector<DomainClaim> list_claims(Connection& connection, WorkspaceId workspace, std::string_view after,
                                     std::size_t limit) {
  return select_claims(connection, "workspace_id = $1 AND name > $2 ORDER BY name LIMIT $3", {workspace, after, limit});
}

std::optional<DomainClaim> next_due_claim(Connection& connection, Time now) {
  return first(select_claims(connection, "next_check_at <= $1 ORDER BY next_check_at LIMIT 1", {now}));
}

void save_claim(Connection& connection, const DomainClaim& claim, Time next_check) {
  connection.execute(fmt::format("INSERT INTO domain_claims ({}, next_check_at) "
                                 "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (workspace_id, name) "
                                 "DO UPDATE SET root_url = $4, not_found_url = $5, checked_at = $7, problem = $8, "
                                 "next_check_at = $9",
                                 kClaimColumns),
                     {claim.workspace, claim.name, claim.token, claim.landing.root_url, claim.landing.not_found_url,
                      claim.created_at, claim.checked_at, claim.problem, next_check});
}

void delete_claim(Connection& connection, WorkspaceId workspace, std::string_view name) {
  connection.execute("DELETE FROM domain_claims WHERE workspace_id = $1 AND name = $2", {workspace, name});
}

std::string ensure_token(Connection& connection, WorkspaceId workspace) {
  std::string token;
  connection.execute("INSERT INTO domain_tokens (workspace_id, token) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                     {workspace, to_hex(random_bytes(16))});
  connection.query("SELECT token FROM domain_tokens WHERE workspace_id = $1", {workspace},
                   [&](const Row& row) { token = row.text(0); });
  return token;
}

std::optional<WorkspaceId> find_erased(Connection& connection) {
  // Whoever has a claim has a token.
  return connection.query_integer(
      "SELECT id FROM workspaces WHERE erased_at IS NOT NULL AND ("
      "EXISTS (SELECT 1 FROM domains WHERE workspace_id = workspaces.id AND is_removed = 0) OR "
      "EXISTS (SELECT 1 FROM domain_tokens WHERE workspace_id = workspaces.id)) LIMIT 1");
}

std::vector<Domain> held_by(Connection& connection, WorkspaceId workspace) {
  return select(connection, "domains WHERE workspace_id = $1 AND is_removed = 0 LIMIT 100", {workspace});
}

void delete_claims_and_token(Connection& connection, WorkspaceId workspace) {
  connection.execute("DELETE FROM domain_claims WHERE workspace_id = $1", {workspace});
  connection.execute("DELETE FROM domain_tokens WHERE workspace_id = $1", {workspace});
}

}  // namespace curto::domain_store
