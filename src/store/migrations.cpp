#include "store/migrations.hpp"

#include "base/log.hpp"
#include "base/resources.hpp"
#include "base/template.hpp"
#include "store/sqlite_copy.hpp"

namespace curto {
namespace {

std::string in_dialect(std::string_view text, Dialect dialect) {
  return render_template(text, {{dialect == Dialect::sqlite ? "sqlite" : "postgres", "yes"}});
}

// Inside the transaction that holds the lock, so that nothing is written between the copy and the change.
Status keep_copy(Connection& connection, const Schema& schema, std::int64_t version) {
  std::string file;
  connection.query("SELECT file FROM pragma_database_list WHERE name = 'main'", {},
                   [&](const Row& row) { file = row.text(0); });
  const std::string copy = fmt::format("{}.v{}", file, version);
  log::warning("Upgrading the {} schema. Keeping version {} as {}.", schema.name, version, copy);
  return copy_sqlite_file(file, copy, schema.on_copy);
}

Status apply_pending(Connection& connection, const Schema& schema, std::span<const Resource> files) {
  connection.lock("migrations");
  std::int64_t version = stored_version(connection, schema);
  if (version >= std::ssize(files)) return {};
  if (version > 0 && connection.dialect() == Dialect::sqlite) {
    if (Status kept = keep_copy(connection, schema, version); !kept) return kept;
  }
  connection.run_script(
      "CREATE TABLE IF NOT EXISTS migrations (name TEXT, version BIGINT, PRIMARY KEY (name, version))");
  const bool is_new = version == 0;
  for (const Resource& file : files.subspan(version)) {
    if (++version == std::ssize(files) || !is_new)
      log::info("Migrating the {} schema to version {}.", schema.name, version);
    connection.run_script(in_dialect(file.content, connection.dialect()));
    connection.execute("INSERT INTO migrations (name, version) VALUES ($1, $2)", {schema.name, version});
  }
  return {};
}

}  // namespace

std::int64_t stored_version(Connection& connection, const Schema& schema) {
  const std::string_view has_table = connection.dialect() == Dialect::sqlite
                                         ? "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'migrations'"
                                         : "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'migrations' "
                                           "AND schemaname = current_schema()";
  if (connection.query_integer(has_table) == 0) return 0;
  return connection.query_integer("SELECT MAX(version) FROM migrations WHERE name = $1", {schema.name}).value_or(0);
}

Result<std::int64_t> migrate(Database& database, const Schema& schema) {
  const std::vector<Resource> files = resources_under(schema.folder);
  const auto latest = std::ssize(files);
  std::int64_t version = 0;
  Status status = database.read([&](Connection& connection) { version = stored_version(connection, schema); });
  if (status && version < latest) {
    status = database.write([&](Connection& connection) {
      Status applied = apply_pending(connection, schema, files);
      // A newer binary may have been first.
      version = stored_version(connection, schema);
      return applied;
    });
  }
  if (!status) return status.error();
  if (version > latest) {
    return invalid("database", fmt::format("The {} schema is at version {}, but this curto knows only version {}. "
                                           "Run a newer curto, or put back the data from before the upgrade.",
                                           schema.name, version, latest));
  }
  return version;
}

}  // namespace curto
