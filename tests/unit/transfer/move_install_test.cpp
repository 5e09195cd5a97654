#include "transfer/move_install.hpp"

#include <gmock/gmock.h>

#include "store/migrations.hpp"
#include "support/databases.hpp"

namespace curto::testing {
namespace {

using ::testing::HasSubstr;

void run_script(Database& database, const std::string& sql) {
  const Status status = database.write([&](Connection& connection) {
    connection.run_script(sql);
    return Status{};
  });
  ASSERT_TRUE(status) << status.error().describe();
}

// Two tables stand for a later feature. The one that refers to the other comes first, by name and by age.
class MoveInstall : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!ScratchDatabase::is_possible(Dialect::postgres)) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
    target = cluster.emplace(Dialect::postgres).open();
    ASSERT_TRUE(migrate(*source, kLinkSchema));
    ASSERT_TRUE(migrate(*target, kLinkSchema));
    run_script(*source, R"(
      UPDATE install SET code_key = x'00ff';
      CREATE TABLE books (shelf BIGINT, title TEXT, only_here TEXT);
      CREATE TABLE shelves (id INTEGER PRIMARY KEY);
      INSERT INTO shelves VALUES (41);
      INSERT INTO books VALUES (41, 'é', 'x'), (NULL, NULL, 'y'))");
    run_script(*target, R"(
      CREATE TABLE books (shelf BIGINT, title TEXT);
      CREATE TABLE shelves (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY);
      ALTER TABLE books ADD FOREIGN KEY (shelf) REFERENCES shelves)");
  }

  Result<std::vector<MovedTable>> move() { return move_install(std::vector{source.get()}, *target); }

  std::optional<std::int64_t> ask_target(std::string_view sql) {
    std::optional<std::int64_t> answer;
    EXPECT_TRUE(target->read([&](Connection& connection) { answer = connection.query_integer(sql); }));
    return answer;
  }

  ScratchDatabase machine{Dialect::sqlite};
  std::optional<ScratchDatabase> cluster;
  std::unique_ptr<Database> source = machine.open();
  std::unique_ptr<Database> target;
};

TEST_F(MoveInstall, TakesTablesThatItWasNeverToldOf) {
  const auto moved = move();
  ASSERT_TRUE(moved) << moved.error().describe();
  EXPECT_THAT(*moved, ::testing::Contains(::testing::FieldsAre("books", 2)));
  EXPECT_EQ(ask_target("SELECT shelf FROM books WHERE title = 'é'"), 41);
  EXPECT_EQ(ask_target("SELECT COUNT(*) FROM books WHERE shelf IS NULL AND title IS NULL"), 1);
  EXPECT_EQ(ask_target("SELECT bool_and(code_key IS NOT DISTINCT FROM '\\x00ff') FROM install"), 1);
  EXPECT_EQ(ask_target("INSERT INTO shelves DEFAULT VALUES RETURNING id"), 42);
}

TEST_F(MoveInstall, RefusesATargetThatIsInUse) {
  run_script(*target, "UPDATE install SET code_key = 'theirs'; INSERT INTO books (title) VALUES ('theirs')");
  EXPECT_THAT(move().error().message, HasSubstr("already used"));
  EXPECT_EQ(ask_target("SELECT COUNT(*) FROM books WHERE title = 'theirs'"), 1);
}

TEST_F(MoveInstall, LeavesNothingIfARowDoesNotArriveAndCanBeRunAgain) {
  run_script(*target, "CREATE RULE swallow AS ON INSERT TO books WHERE new.title IS NULL DO INSTEAD NOTHING");
  EXPECT_THAT(move().error().message, HasSubstr("books has 2 rows, but 1 arrived"));
  EXPECT_EQ(ask_target("SELECT COUNT(*) FROM shelves"), 0);
  run_script(*target, "DROP RULE swallow ON books");
  EXPECT_TRUE(move());
}

}  // namespace
}  // namespace curto::testing
