#include "support/databases.hpp"

#include <cstdlib>

#include "backends/postgres/postgres_database.hpp"
#include "backends/sqlite/sqlite_database.hpp"

namespace curto {
void PrintTo(Dialect dialect, std::ostream* out) { *out << (dialect == Dialect::sqlite ? "Sqlite" : "Postgres"); }
}  // namespace curto

namespace curto::testing {
namespace {

std::unique_ptr<Database> or_throw(Result<std::unique_ptr<Database>> opened) {
  if (!opened) throw std::runtime_error(opened.error().describe());
  return std::move(*opened);
}

void run_on_server(const std::string& sql) {
  static const std::unique_ptr<Database> server = or_throw(
      open_postgres({.url = environment("TEST_POSTGRES_URL"), .setting = "TEST_POSTGRES_URL"}, system_clock()));
  const Status status = server->write([&](Connection& connection) {
    // An extension belongs to the whole database, so it must not land in a schema that another test drops.
    connection.lock("scratch schemas");
    connection.run_script("CREATE EXTENSION IF NOT EXISTS pg_trgm; " + sql);
    return Status{};
  });
  EXPECT_TRUE(status) << status.error().describe();
}

}  // namespace

std::string environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets these
  return value == nullptr ? "" : value;
}

bool ScratchDatabase::is_possible(Dialect dialect) {
  return dialect == Dialect::sqlite || !environment("TEST_POSTGRES_URL").empty();
}

ScratchDatabase::ScratchDatabase(Dialect dialect) : dialect_(dialect), schema_("test_" + to_hex(random_bytes(8))) {
  if (dialect_ == Dialect::postgres) run_on_server("CREATE SCHEMA " + schema_);
}

ScratchDatabase::~ScratchDatabase() {
  if (dialect_ == Dialect::postgres) run_on_server("DROP SCHEMA " + schema_ + " CASCADE");
}

std::unique_ptr<Database> ScratchDatabase::open() const {
  if (dialect_ == Dialect::sqlite) return or_throw(open_sqlite(folder_.path() / "test.db", Durability::process));
  return or_throw(open_postgres({.url = url(), .setting = "database", .connections = 8, .timeout = Duration{30'000}},
                                system_clock()));
}

std::string ScratchDatabase::url() const {
  return environment("TEST_POSTGRES_URL") + "?options=-csearch_path%3D" + schema_ + ",public";
}

void DatabaseTest::SetUp() {
  if (!ScratchDatabase::is_possible(GetParam())) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
  scratch_ = std::make_unique<ScratchDatabase>(GetParam());
  database_ = scratch_->open();
}

}  // namespace curto::testing
