#include "store/migrations.hpp"

#include "base/log.hpp"
#include "base/resources.hpp"
#include "base/template.hpp"

namespace curto {
namespace {

std::int64_t read_version(Connection& connection, const Schema& schema) {
  const std::string_view has_table = connection.dialect() == Dialect::sqlite
                                         ? "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'migrations'"
                                         : "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'migrations' "
                                           "AND schemaname = current_schema()";
  if (connection.query_integer(has_table) == 0) return 0;
  return connection.query_integer("SELECT MAX(version) FROM migrations WHERE name = $1", {schema.name}).value_or(0);
}

std::string in_dialect(std::string_view text, Dialect dialect) {
  return render_template(text, {{dialect == Dialect::sqlite ? "sqlite" : "postgres", "yes"}});
}

}  // namespace

Result<std::int64_t> migrate(Database& database, const Schema& schema) {
  const std::vector<Resource> files = resources_under(schema.folder);
  const auto latest = std::ssize(files);
  std::int64_t version = 0;
  Status status = database.read([&](Connection& connection) { version = read_version(connection, schema); });
  while (status && version < latest) {
    status = database.write([&](Connection& connection) -> Status {
      connection.lock("migrations");
      version = read_version(connection, schema);
      if (version >= latest) return {};
      connection.run_script(
          "CREATE TABLE IF NOT EXISTS migrations (name TEXT, version BIGINT, PRIMARY KEY (name, version));\n" +
          in_dialect(files[version].content, database.dialect()));
      connection.execute("INSERT INTO migrations (name, version) VALUES ($1, $2)", {schema.name, ++version});
      log::info("Migrating the {} schema to version {}.", schema.name, version);
      return {};
    });
  }
  if (!status) return status.error();
  if (version > latest) {
    return invalid("database", fmt::format("The {} schema is at version {}, but this curto knows only version {}. "
                                           "Run a newer curto.",
                                           schema.name, version, latest));
  }
  return version;
}

}  // namespace curto
