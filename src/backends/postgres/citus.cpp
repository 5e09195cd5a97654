#include "backends/postgres/citus.hpp"

#include "base/log.hpp"

namespace curto {
namespace {

bool has_citus(Connection& connection) {
  return connection.query_integer("SELECT 1 FROM pg_extension WHERE extname = 'citus'").has_value();
}

bool is_distributed(Connection& connection) {
  return connection.query_integer("SELECT 1 FROM pg_dist_partition WHERE logicalrelid = to_regclass('links')")
      .has_value();
}

}  // namespace

Result<bool> distribute_links(Database& database) {
  if (database.dialect() != Dialect::postgres) return false;
  bool wanted = false;
  bool done = false;
  Status status = database.read([&](Connection& connection) {
    wanted = has_citus(connection);
    done = wanted && is_distributed(connection);
  });
  if (status && wanted && !done) {
    status = database.write([](Connection& connection) -> Status {
      connection.lock("migrations");
      if (is_distributed(connection)) return {};
      log::info("Distributing the links over the Citus workers.");
      connection.run_script("SELECT create_distributed_table('links', 'folded')");
      return {};
    });
  }
  if (!status) return status.error();
  return wanted;
}

}  // namespace curto
