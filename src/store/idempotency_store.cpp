#include "store/idempotency_store.hpp"

#include <fmt/core.h>

namespace curto::idempotency_store {
namespace {

constexpr auto kLifetime = std::chrono::hours(24);
constexpr std::int64_t kKeysInAPrune = 2000;

}  // namespace

void lock(Connection& connection, WorkspaceId workspace, std::string_view key) {
  connection.lock(fmt::format("idempotency {} {}", workspace, key));
}

std::optional<Record> find(Connection& connection, WorkspaceId workspace, std::string_view key, Time now) {
  std::optional<Record> record;
  connection.query(
      "SELECT request_hash, domain_id, code FROM idempotency_keys "
      "WHERE workspace_id = $1 AND name = $2 AND created_at + 0 > $3",
      {workspace, key, now - kLifetime},
      [&](const Row& row) { record = {std::string(row.text(0)), {row.integer(1), std::string(row.text(2))}}; });
  return record;
}

void insert(Connection& connection, WorkspaceId workspace, std::string_view key, const Record& record, Time now) {
  // The conflict is with a key that has run out and is not pruned yet.
  connection.execute(
      "INSERT INTO idempotency_keys (workspace_id, name, request_hash, domain_id, code, created_at) "
      "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (workspace_id, name) DO UPDATE "
      "SET request_hash = $3, domain_id = $4, code = $5, created_at = $6",
      {workspace, key, Blob{record.request_hash}, record.link.domain, record.link.code, now});
}

Result<bool> prune(Database& database, Time now) {
  const auto last_old = database.fetch([&](Connection& connection) {
    return connection.query_integer(
        "SELECT MAX(created_at) FROM "
        "(SELECT created_at FROM idempotency_keys WHERE created_at <= $1 ORDER BY created_at LIMIT $2) AS oldest",
        {now - kLifetime, kKeysInAPrune});
  });
  if (!last_old) return last_old.error();
  if (!*last_old) return false;
  const Status pruned = database.apply([&](Connection& connection) {
    connection.execute("DELETE FROM idempotency_keys WHERE created_at <= $1", {*last_old});
  });
  return pruned ? Result<bool>(true) : pruned.error();
}

}  // namespace curto::idempotency_store
