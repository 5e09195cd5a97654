#include "analytics/runs/sql_page_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace curto {
namespace {

// Not to_regclass(), which can miss a table that was made after the transaction began.
bool has_table(Connection& connection, std::string_view name) {
  const std::string_view sql =
      connection.dialect() == Dialect::sqlite
          ? "SELECT COUNT(*) FROM sqlite_schema WHERE name = $1"
          : "SELECT COUNT(*) FROM pg_tables WHERE tablename = $1::name AND schemaname = current_schema()";
  return connection.query_integer(sql, {name}) != 0;
}

void make_table(Connection& connection, std::string_view shelf) {
  connection.lock("click_shelves");
  if (has_table(connection, shelf)) return;
  connection.run_script(
      fmt::format("CREATE TABLE {} (run BIGINT NOT NULL, last_key BYTEA NOT NULL, first_key BYTEA NOT NULL, "
                  "counts BYTEA NOT NULL, details BYTEA NOT NULL, PRIMARY KEY (run, last_key))",
                  shelf));
  if (connection.dialect() == Dialect::sqlite) return;
  // Pages are packed already, so trying to compress them only takes time.
  connection.run_script(
      fmt::format("ALTER TABLE {} ALTER counts SET STORAGE MAIN, ALTER details SET STORAGE EXTERNAL", shelf));
}

// The last page wanted is the first that ends at `high` or later. Naming it stops the search there.
std::string select_pages(std::string_view shelf, PageParts parts) {
  return fmt::format(
      "SELECT first_key, last_key, counts{1} FROM {0} WHERE run = $1 AND last_key >= $2 AND first_key <= $3 "
      "AND last_key <= COALESCE((SELECT last_key FROM {0} WHERE run = $1 AND last_key >= $3 ORDER BY last_key "
      "LIMIT 1), $3) ORDER BY last_key LIMIT $4",
      shelf, parts == PageParts::all ? ", details" : "");
}

class SqlPageStore final : public PageStore {
 public:
  explicit SqlPageStore(Database& database) : database_(database) {}

  Status add(const RunAddress& address, std::span<const Page> pages) override {
    const std::string insert = fmt::format(
        "INSERT INTO {} (run, last_key, first_key, counts, details) VALUES ($1, $2, $3, $4, $5)", address.shelf);
    return database_.apply([&](Connection& connection) {
      if (!has_table(connection, address.shelf)) make_table(connection, address.shelf);
      for (const Page& page : pages) {
        connection.execute(
            insert, {address.run, Blob{page.last_key}, Blob{page.first_key}, Blob{page.counts}, Blob{page.details}});
      }
    });
  }

  Status read(std::span<const PageRange> ranges, PageParts parts, OnPage on_page) override {
    return database_.read([&](Connection& connection) {
      // Neighbours on one shelf go in one round trip.
      for (std::size_t start = 0, end = 0; start < ranges.size(); start = end) {
        const std::string& shelf = ranges[start].address.shelf;
        std::vector<Param> params;
        for (; end < ranges.size() && ranges[end].address.shelf == shelf; ++end) {
          const PageRange& range = ranges[end];
          params.insert(params.end(), {range.address.run, Blob{range.low}, Blob{range.high}, range.limit});
        }
        connection.query_each(select_pages(shelf, parts), params, 4, [&](std::size_t range, const Row& row) {
          on_page(start + range, {row.text(0), row.text(1), row.text(2), parts == PageParts::all ? row.text(3) : ""});
        });
      }
    });
  }

  Status erase_run(const RunAddress& address) override {
    // In steps, so that other writers get their turns and no statement runs out of time.
    const std::string erase_some = fmt::format(
        "DELETE FROM {0} WHERE run = $1 AND last_key IN (SELECT last_key FROM {0} WHERE run = $1 LIMIT 200) RETURNING "
        "run",
        address.shelf);
    Status status;
    for (bool more = true; status && more;) {
      status = database_.apply([&](Connection& connection) {
        more = has_table(connection, address.shelf) && connection.query_integer(erase_some, {address.run});
      });
    }
    return status;
  }

  Status erase_shelf(const RunAddress& address) override {
    return database_.apply(
        [&](Connection& connection) { connection.run_script(fmt::format("DROP TABLE IF EXISTS {}", address.shelf)); });
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<PageStore> make_sql_page_store(Database& database) { return std::make_unique<SqlPageStore>(database); }

Status make_same_shelves(Database& sqlite, Database& target) {
  std::vector<std::string> shelves;
  Status status = sqlite.read([&](Connection& connection) {
    connection.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'click_*_[0-9]*'", {},
                     [&](const Row& row) { shelves.emplace_back(row.text(0)); });
  });
  if (!status) return status;
  return target.apply([&](Connection& connection) {
    for (const std::string& shelf : shelves) make_table(connection, shelf);
  });
}

}  // namespace curto
