#include "store/audit_store.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/text.hpp"

namespace curto::audit_store {
namespace {

constexpr std::size_t kPackedIdDigits = 16;
constexpr std::int64_t kClearedAtOnce = 5000;

std::optional<std::uint64_t> pack_request_id(std::string_view id) {
  const auto is_hex = [](char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); };
  if (id.size() != kPackedIdDigits || !std::ranges::all_of(id, is_hex)) return std::nullopt;
  return parse_integer<std::uint64_t>(id, 16);
}

// Each picks the index that makes its page cheap. A plus sign keeps a column's index out of the plan.
std::string_view condition(const AuditQuery& query) {
  if (query.subject != 0) return "+workspace_id = $1 AND subject_id = $6";
  if (query.kind > SubjectKind::link) return "workspace_id = $1 AND action >= 16 AND $6 = 0";
  return "workspace_id = $1 AND $6 = 0";
}

AuditRecord read_record(const Row& row) {
  const auto json = [&](int column) {
    return row.is_null(column) ? std::nullopt : std::optional<std::string>(row.text(column));
  };
  AuditRecord record{.id = row.integer(0),
                     .at = row.time(1),
                     .entry = {static_cast<AuditAction>(row.integer(2)), row.integer(3), json(4), json(5)}};
  record.request_id =
      row.is_null(6) ? std::string(row.text(7)) : fmt::format("{:016x}", static_cast<std::uint64_t>(row.integer(6)));
  if (!row.is_null(8)) record.user = {row.integer(8), std::string(row.text(9)), std::string(row.text(10))};
  if (!row.is_null(11)) record.key = row.integer(11);
  record.key_name = row.text(12);
  return record;
}

}  // namespace

void append(Connection& connection, const Principal& principal, const AuditEntry& entry, Time now) {
  const std::optional<std::uint64_t> number = pack_request_id(principal.request_id);
  const Param text = number || principal.request_id.empty() ? Param(std::nullopt) : Param(principal.request_id);
  connection.execute(
      "INSERT INTO audit_log (made_at, subject_id, request_number, workspace_id, key_id, user_id, action, "
      "request_text, before_json, after_json) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
      {now, entry.subject, number, principal.workspace, principal.key, principal.user, static_cast<int>(entry.action),
       text, entry.before, entry.after});
}

std::vector<AuditRecord> list(Connection& connection, const AuditQuery& query) {
  const int first_action = query.kind ? static_cast<int>(*query.kind) * kActionsOfAKind : 0;
  const int last_action = query.kind ? first_action + kActionsOfAKind - 1 : std::numeric_limits<std::uint8_t>::max();
  const std::int64_t before = query.page.cursor == 0 ? std::numeric_limits<std::int64_t>::max() : query.page.cursor;
  std::vector<AuditRecord> records;
  connection.query(
      fmt::format("SELECT a.id, made_at, action, subject_id, before_json, after_json, request_number, request_text, "
                  "a.user_id, u.email, u.name, key_id, k.name FROM (SELECT * FROM audit_log "
                  "WHERE {} AND id < $2 AND action BETWEEN $3 AND $4 ORDER BY id DESC LIMIT $5) AS a "
                  "LEFT JOIN users u ON u.id = a.user_id LEFT JOIN api_keys k ON k.id = key_id ORDER BY a.id DESC",
                  condition(query)),
      {query.workspace, before, first_action, last_action, query.page.limit, query.subject},
      [&](const Row& row) { records.push_back(read_record(row)); });
  return records;
}

std::optional<WorkspaceId> find_erased(Connection& connection) {
  return connection.query_integer(
      "SELECT id FROM workspaces w WHERE erased_at IS NOT NULL AND "
      "(SELECT MAX(id) FROM audit_log WHERE workspace_id = w.id) IS NOT NULL LIMIT 1");
}

void clear_some(Connection& connection, WorkspaceId erased) {
  connection.execute(
      "DELETE FROM audit_log WHERE workspace_id = $1 AND id <= "
      "(SELECT MAX(id) FROM (SELECT id FROM audit_log WHERE workspace_id = $1 ORDER BY id LIMIT $2) AS oldest)",
      {erased, kClearedAtOnce});
}

}  // namespace curto::audit_store
