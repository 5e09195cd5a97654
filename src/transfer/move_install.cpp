#include "transfer/move_install.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/log.hpp"

namespace curto {
namespace {

constexpr std::int64_t kRowsBetweenReports = 250'000;

struct Column {
  std::string name;
  std::string type;
  // Empty unless PostgreSQL numbers the column itself.
  std::string sequence;
};

struct Table {
  std::string name;
  std::vector<Column> columns;
};

// Each table comes after those that its foreign keys lead to.
constexpr std::string_view kSelectTargetColumns = R"(
WITH RECURSIVE depths (relation, depth) AS (
  SELECT oid, 0 FROM pg_class
  WHERE relnamespace = CAST(current_schema() AS REGNAMESPACE) AND relkind IN ('r', 'p') AND NOT relispartition
    AND relname <> 'migrations'
  UNION
  SELECT conrelid, depth + 1 FROM depths JOIN pg_constraint ON confrelid = relation
  WHERE conrelid <> relation AND conparentid = 0 AND depth < 100)
SELECT CAST(relname AS TEXT), CAST(attname AS TEXT), format_type(atttypid, NULL),
       pg_get_serial_sequence(quote_ident(relname), attname)
FROM (SELECT relation, MAX(depth) AS depth FROM depths GROUP BY relation) AS ordered
JOIN pg_class ON pg_class.oid = relation
JOIN pg_attribute ON attrelid = relation AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
ORDER BY depth, relname, attnum)";

std::vector<Table> shared_tables(Connection& source, Connection& target) {
  std::vector<Table> tables;
  target.query(kSelectTargetColumns, {}, [&](const Row& row) {
    const std::string_view table = row.text(0);
    if (!source.query_integer("SELECT 1 FROM pragma_table_info($1) WHERE name = $2", {table, row.text(1)})) return;
    if (tables.empty() || tables.back().name != table) tables.push_back({std::string(table)});
    tables.back().columns.push_back({std::string(row.text(1)), std::string(row.text(2)), std::string(row.text(3))});
  });
  return tables;
}

Param value_in(const Row& row, int index, const Column& column) {
  if (row.is_null(index)) return std::nullopt;
  if (column.type == "text") return row.text(index);
  if (column.type == "bytea") return Blob{row.text(index)};
  if (column.type == "bigint" || column.type == "integer" || column.type == "smallint") return row.integer(index);
  throw DatabaseError(DatabaseError::Scope::statement,
                      fmt::format("the column {} has the type {}, which cannot be moved", column.name, column.type));
}

void copy_rows(Connection& source, Connection& target, const Table& table) {
  std::vector<std::string> names;
  std::vector<std::string> places;
  for (const Column& column : table.columns) {
    names.push_back(fmt::format("\"{}\"", column.name));
    places.push_back(fmt::format("${}", names.size()));
  }
  const std::string insert = fmt::format("INSERT INTO \"{}\" ({}) OVERRIDING SYSTEM VALUE VALUES ({})", table.name,
                                         fmt::join(names, ", "), fmt::join(places, ", "));
  std::vector<Param> values;
  std::int64_t copied = 0;
  source.query(fmt::format("SELECT {} FROM \"{}\"", fmt::join(names, ", "), table.name), {}, [&](const Row& row) {
    values.clear();
    for (const Column& column : table.columns) values.push_back(value_in(row, static_cast<int>(values.size()), column));
    target.execute(insert, values);
    if (++copied % kRowsBetweenReports == 0) log::info("Copied {} rows of {}.", copied, table.name);
  });
  for (const Column& column : table.columns) {
    if (column.sequence.empty()) continue;
    target.execute(fmt::format(R"(SELECT setval(CAST($1 AS REGCLASS), MAX("{}")) FROM "{}")", column.name, table.name),
                   {column.sequence});
  }
}

std::int64_t count_rows(Connection& connection, const std::string& table) {
  return connection.query_integer(fmt::format("SELECT COUNT(*) FROM \"{}\"", table)).value_or(0);
}

Status copy_tables(Connection& source, Connection& target, std::vector<MovedTable>& moved) {
  const std::vector<Table> tables = shared_tables(source, target);
  // All that is there now are the first rows that migrations add.
  for (const Table& table : std::views::reverse(tables)) {
    target.execute(fmt::format("DELETE FROM \"{}\"", table.name), {});
  }
  for (const Table& table : tables) {
    copy_rows(source, target, table);
    const std::int64_t expected = count_rows(source, table.name);
    if (const std::int64_t arrived = count_rows(target, table.name); arrived != expected) {
      return Error{.kind = ErrorKind::internal,
                   .message = fmt::format("The table {} has {} rows, but {} arrived.", table.name, expected, arrived)};
    }
    target.run_script(fmt::format("ANALYZE \"{}\"", table.name));
    moved.push_back({table.name, expected});
  }
  return {};
}

// A node or a command takes this lock and makes the key before it writes anything else.
Status claim_unused(Connection& target) {
  target.lock("install");
  if (target.query_integer("SELECT COUNT(code_key) FROM install") == 0) return {};
  return invalid("to", "The database that `--to` names is already used by a curto. Give an empty one.");
}

}  // namespace

Status check_unused(Database& target) {
  return target.write([](Connection& to) { return claim_unused(to); });
}

Result<std::vector<MovedTable>> move_install(std::span<Database* const> sources, Database& target) {
  std::vector<MovedTable> moved;
  const Status written = target.write([&](Connection& to) {
    to.execute("SET LOCAL idle_in_transaction_session_timeout = 0", {});
    Status status = claim_unused(to);
    for (Database* source : sources) {
      if (!status) break;
      const Status read = source->read_snapshot([&](Connection& from) { status = copy_tables(from, to, moved); });
      if (!read) return read;
    }
    return status;
  });
  if (!written) return written.error();
  return moved;
}

}  // namespace curto
