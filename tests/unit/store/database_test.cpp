#include "store/database.hpp"

#include <limits>
#include <thread>
#include <vector>

#include "store/migrations.hpp"
#include "support/databases.hpp"

namespace curto::testing {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kInsert = "INSERT INTO things (id, name, data) VALUES ($1, $2, $3)";

void add_thing(Connection& connection, std::int64_t id) { connection.execute(kInsert, {id, "thing", std::nullopt}); }

class DatabaseContract : public DatabaseTest {
 protected:
  void SetUp() override {
    DatabaseTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(write([](Connection& connection) {
      connection.run_script("CREATE TABLE things (id BIGINT PRIMARY KEY, name TEXT, data BYTEA, small SMALLINT)");
    }));
  }

  Status write(FunctionRef<void(Connection&)> work) {
    return database().write([&](Connection& connection) {
      work(connection);
      return Status{};
    });
  }

  std::optional<std::int64_t> ask(std::string_view sql, Params params = {}) {
    std::optional<std::int64_t> answer;
    EXPECT_TRUE(database().read([&](Connection& connection) { answer = connection.query_integer(sql, params); }));
    return answer;
  }

  std::optional<std::int64_t> count() { return ask("SELECT COUNT(*) FROM things"); }
};
INSTANTIATE_ON_EACH_DATABASE(DatabaseContract);

TEST_P(DatabaseContract, KeepsEveryKindOfValue) {
  constexpr std::int64_t kLowest = std::numeric_limits<std::int64_t>::min();
  constexpr std::string_view kText = "'; DROP TABLE things; -- $2 \\ é😀";
  constexpr std::string_view kBytes = "\0\xff\\x00"sv;
  ASSERT_TRUE(write([&](Connection& connection) {
    connection.execute(kInsert, {1, std::nullopt, std::nullopt});
    connection.execute(kInsert, {kLowest, kText, Blob{kBytes}});
    connection.execute(kInsert, {2, std::string_view{}, Blob{}});
    connection.execute("UPDATE things SET small = $2 WHERE id = $1", {2, -7});
  }));

  std::vector<std::tuple<std::int64_t, std::string, std::string, bool, std::int64_t>> rows;
  ASSERT_TRUE(database().read([&](Connection& connection) {
    connection.query("SELECT id, name, data, small FROM things ORDER BY id", {}, [&](const Row& row) {
      rows.emplace_back(row.integer(0), row.text(1), row.text(2), row.is_null(1) || row.is_null(2), row.integer(3));
    });
  }));
  const decltype(rows) expected{
      {kLowest, std::string(kText), std::string(kBytes), false, 0}, {1, "", "", true, 0}, {2, "", "", false, -7}};
  EXPECT_EQ(rows, expected);
  EXPECT_EQ(ask("SELECT $1 + $2", {1, 2}), 3);
  EXPECT_EQ(ask("SELECT 2 > 1"), 1);
}

TEST_P(DatabaseContract, TellsWhichRunEachRowIsFrom) {
  std::vector<std::pair<std::size_t, std::int64_t>> rows;
  ASSERT_TRUE(write([&](Connection& connection) {
    for (int id = 1; id <= 3; ++id) add_thing(connection, id);
    connection.query_each("SELECT id FROM things WHERE id BETWEEN $1 AND $2 ORDER BY id", {1, 2, 8, 9, 3, 3}, 2,
                          [&](std::size_t run, const Row& row) { rows.emplace_back(run, row.integer(0)); });
  }));
  EXPECT_EQ(rows, (decltype(rows){{0, 1}, {0, 2}, {2, 3}}));
}

TEST_P(DatabaseContract, RollsBackWhenTheWorkReturnsAnError) {
  const Status status = database().write([](Connection& connection) -> Status {
    add_thing(connection, 1);
    return invalid("id", "No.");
  });
  ASSERT_FALSE(status);
  EXPECT_EQ(status.error().kind, ErrorKind::invalid);
  EXPECT_EQ(count(), 0);
}

TEST_P(DatabaseContract, RollsBackWhenTheWorkThrows) {
  const auto work = [](Connection& connection) {
    add_thing(connection, 1);
    throw std::logic_error("a bug");
  };
  EXPECT_THROW(std::ignore = write(work), std::logic_error);
  ASSERT_TRUE(write([](Connection& connection) { add_thing(connection, 2); }));
  EXPECT_EQ(count(), 1);
}

TEST_P(DatabaseContract, AFailedStatementUndoesItsTransactionAndHarmsNoOther) {
  for (int round = 0; round < 5; ++round) {
    const Status status = write([](Connection& connection) {
      add_thing(connection, 1);
      add_thing(connection, 1);
      connection.execute("UPDATE things SET name = $1", {"never prepared before"});
    });
    ASSERT_FALSE(status);
    EXPECT_EQ(status.error().kind, ErrorKind::unavailable);
    EXPECT_FALSE(
        database().read([](Connection& connection) { connection.query_integer("SELECT absent FROM things"); }));
  }
  EXPECT_EQ(count(), 0);
  ASSERT_TRUE(write([](Connection& connection) {
    add_thing(connection, 1);
    connection.execute("UPDATE things SET name = $1", {"never prepared before"});
  }));
  EXPECT_EQ(count(), 1);
}

TEST_P(DatabaseContract, CarriesMoreThanASocketHoldsBothWays) {
  const std::string large(20'000, 'x');
  const std::vector<Param> runs(1'000, Param(large));
  std::size_t echoed = 0;
  ASSERT_TRUE(write([&](Connection& connection) {
    for (int id = 0; id < 10'000; ++id) add_thing(connection, id);
    connection.query_each("SELECT $1", runs, 1, [&](std::size_t, const Row& row) { echoed += row.text(0).size(); });
  }));
  EXPECT_EQ(echoed, large.size() * runs.size());
  EXPECT_EQ(count(), 10'000);
}

TEST_P(DatabaseContract, RunsMoreStatementsThanItKeeps) {
  ASSERT_TRUE(database().read([](Connection& connection) {
    for (int i = 0; i < 600; ++i) ASSERT_EQ(connection.query_integer("SELECT $1 + " + std::to_string(i), {1}), i + 1);
  }));
  EXPECT_EQ(count(), 0);
}

TEST_P(DatabaseContract, ASnapshotDoesNotSeeLaterCommits) {
  ASSERT_TRUE(database().read_snapshot([&](Connection& snapshot) {
    EXPECT_EQ(snapshot.query_integer("SELECT COUNT(*) FROM things"), 0);
    EXPECT_TRUE(write([](Connection& connection) { add_thing(connection, 1); }));
    EXPECT_EQ(snapshot.query_integer("SELECT COUNT(*) FROM things"), 0);
  }));
  EXPECT_EQ(count(), 1);
}

TEST_P(DatabaseContract, ALockKeepsOtherNodesOut) {
  const auto take_next_ids = [&] {
    const auto node = open_again();
    for (int i = 0; i < 20; ++i) {
      EXPECT_TRUE(node->write([](Connection& connection) {
        connection.lock("things");
        add_thing(connection, connection.query_integer("SELECT MAX(id) FROM things").value_or(0) + 1);
        return Status{};
      }));
    }
  };
  std::vector<std::jthread> nodes(4);
  for (std::jthread& node : nodes) node = std::jthread(take_next_ids);
  nodes.clear();
  EXPECT_EQ(count(), 80);
}

using Migrations = DatabaseTest;
INSTANTIATE_ON_EACH_DATABASE(Migrations);

TEST_P(Migrations, NodesThatStartTogetherMigrateOnce) {
  std::vector<std::jthread> nodes(4);
  for (std::jthread& node : nodes) {
    node = std::jthread([&] {
      const Result<std::int64_t> version = migrate(*open_again(), kLinkSchema);
      EXPECT_TRUE(version) << version.error().describe();
    });
  }
  nodes.clear();
  const Result<std::int64_t> version = migrate(database(), kLinkSchema);
  ASSERT_TRUE(version);
  ASSERT_TRUE(database().read([&](Connection& connection) {
    EXPECT_EQ(connection.query_integer("SELECT COUNT(*) FROM migrations"), *version);
    EXPECT_EQ(connection.query_integer("SELECT COUNT(*) FROM install"), 1);
  }));
}

TEST_P(Migrations, ANewerSchemaIsRefused) {
  ASSERT_TRUE(migrate(database(), kLinkSchema));
  ASSERT_TRUE(database().write([](Connection& connection) {
    connection.execute("INSERT INTO migrations (name, version) VALUES ($1, 9999)", {kLinkSchema.name});
    return Status{};
  }));
  const Result<std::int64_t> version = migrate(database(), kLinkSchema);
  ASSERT_FALSE(version);
  EXPECT_NE(version.error().message.find("9999"), std::string::npos);
}

}  // namespace
}  // namespace curto::testing
