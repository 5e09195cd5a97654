#include <gmock/gmock.h>

#include "backends/postgres/postgres_database.hpp"
#include "backends/postgres/postgres_hosts.hpp"
#include "support/databases.hpp"
#include "support/fake_clock.hpp"
#include "support/silent_server.hpp"

namespace curto::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(PostgresUrl, GivesEachHostItsOwnSettings) {
  const auto hosts = parse_postgres_url("postgres://app:p%40ss@one:5433,[::1]/links", "database", true);
  ASSERT_EQ(hosts->size(), 2);
  EXPECT_EQ(hosts->at(0).at("port"), "5433");
  EXPECT_EQ(hosts->at(1).at("port"), "");
  EXPECT_EQ(hosts->at(1).at("host"), "::1");
  EXPECT_EQ(hosts->at(1).at("password"), "p@ss");
  EXPECT_EQ(hosts->at(1).at("target_session_attrs"), "primary");
}

TEST(PostgresUrl, PrefersEveryStandbyToAnyPrimary) {
  const auto hosts = parse_postgres_url("postgres://a,b/links?target_session_attrs=prefer-standby", "replicas", false);
  std::string order;
  for (const PostgresHost& host : *hosts) order += host.at("host") + ":" + host.at("target_session_attrs") + " ";
  EXPECT_EQ(order, "a:standby b:standby a:prefer-standby b:prefer-standby ");
}

TEST(PostgresUrl, IsRefusedWithoutQuotingIt) {
  for (const char* url : {"hunter2", "password=hunter2", "mysql://app:hunter2@host", "postgres://app:hunter2%zz@host",
                          "postgres://app:x@hunter2@host/db", "postgres://app:12/hunter2@host/db",
                          "postgres://app:hunter2/db", "postgres://app:hunter2@host/db?unknown=1"}) {
    const auto hosts = parse_postgres_url(url, "replicas", true);
    ASSERT_FALSE(hosts) << url;
    EXPECT_THAT(hosts.error().describe(), AllOf(HasSubstr("`replicas`"), Not(HasSubstr("hunter2"))));
  }
}

Status ping(Database& database) {
  return database.read([](Connection& connection) { connection.query_integer("SELECT 1"); });
}

class Postgres : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!ScratchDatabase::is_possible(Dialect::postgres)) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
    url = scratch.emplace(Dialect::postgres).url();
  }

  Result<std::unique_ptr<Database>> open(const std::string& at, Duration timeout = Duration{30'000}) {
    return open_postgres({.url = at, .setting = "database", .connections = 1, .timeout = timeout}, clock);
  }

  static std::string ask(Database& database, std::string_view sql) {
    std::string answer;
    EXPECT_TRUE(database.read(
        [&](Connection& connection) { connection.query(sql, {}, [&](const Row& row) { answer = row.text(0); }); }));
    return answer;
  }

  static Status run_script(Database& database, const std::string& sql) {
    return database.write([&](Connection& connection) {
      connection.run_script(sql);
      return Status{};
    });
  }

  static constexpr std::string_view kSession = "SELECT CAST(pg_backend_pid() AS TEXT)";

  FakeClock clock;
  std::optional<ScratchDatabase> scratch;
  std::string url;
};

TEST_F(Postgres, TellsARefusalFromAnOutage) {
  for (const char* wrong : {"&password=hunter2", "&user=nobody", "&dbname=absent", "&sslmode=maybe"}) {
    const auto refused = open(url + wrong);
    ASSERT_FALSE(refused) << wrong;
    EXPECT_EQ(refused.error().kind, ErrorKind::invalid) << refused.error().describe();
    EXPECT_THAT(refused.error().describe(), AllOf(HasSubstr("`database`"), Not(HasSubstr("hunter2"))));
  }
  const std::string closed = "postgres://" + SilentServer().address();
  EXPECT_EQ(open(closed).error().kind, ErrorKind::unavailable);
  const auto patient = open_postgres({.url = closed, .setting = "replicas", .may_be_down = true}, clock);
  ASSERT_TRUE(patient);
  EXPECT_FALSE(ping(**patient));
}

TEST_F(Postgres, PassesOverADeadAndAFrozenHost) {
  const SilentServer frozen;
  url.insert(url.find('@') + 1, SilentServer().address() + "," + frozen.address() + ",");
  const auto database = open(url);
  ASSERT_TRUE(database) << database.error().describe();
  EXPECT_TRUE(ping(**database));
}

TEST_F(Postgres, ReplacesASessionThatTheServerEnded) {
  const auto database = std::move(*open(url));
  const auto end_session = [&](const std::string& id) {
    EXPECT_TRUE(run_script(**open(url), "SELECT pg_terminate_backend(" + id + ", 30000)"));
  };
  end_session(ask(*database, kSession));
  EXPECT_TRUE(run_script(*database, "SELECT 1"));

  const std::string session = ask(*database, kSession);
  int runs = 0;
  EXPECT_TRUE(database->read([&](Connection& connection) {
    if (++runs == 1) end_session(session);
    connection.query_integer("SELECT 1");
  }));
  EXPECT_EQ(runs, 2);
}

TEST_F(Postgres, DropsASessionThatTurnedReadOnly) {
  const auto database = std::move(*open(url));
  ASSERT_TRUE(run_script(*database, "SET default_transaction_read_only = on"));
  EXPECT_FALSE(run_script(*database, "CREATE TABLE things ()"));
  EXPECT_TRUE(run_script(*database, "CREATE TABLE things ()"));
}

TEST_F(Postgres, OnlyTheServersOwnFailuresOpenTheBreaker) {
  const auto database = std::move(*open(url));
  // What a Citus coordinator says when one worker is down.
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(run_script(*database, "DO $$ BEGIN RAISE SQLSTATE '08006'; END $$"));
  EXPECT_TRUE(ping(*database));

  for (int i = 0; i < 3; ++i) EXPECT_FALSE(run_script(*database, "SELECT pg_terminate_backend(pg_backend_pid())"));
  EXPECT_FALSE(ping(*database));
  clock.advance(Duration{500});
  EXPECT_TRUE(ping(*database));
}

TEST_F(Postgres, GivesUpOnAServerThatEnforcesNoTimeout) {
  const auto database = std::move(*open(url, Duration{1'000}));
  const Status status = database->read([](Connection& connection) {
    connection.execute("SET statement_timeout = 0", {});
    connection.execute("SELECT pg_sleep(60)", {});
  });
  ASSERT_FALSE(status);
  EXPECT_THAT(status.error().cause, HasSubstr("no answer within"));
}

TEST_F(Postgres, ACommitThatDrewAWarningIsNoSuccess) {
  const auto database = std::move(*open(url));
  ASSERT_TRUE(run_script(*database, R"(
    CREATE TABLE things (id BIGINT);
    CREATE FUNCTION warn() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE WARNING 'cut short'; RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON things INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION warn())"));
  const Status status = run_script(*database, "INSERT INTO things VALUES (1)");
  ASSERT_FALSE(status);
  EXPECT_THAT(status.error().cause, HasSubstr("cut short"));
}

TEST_F(Postgres, NeverCommitsAsynchronously) {
  EXPECT_EQ(ask(**open(url + "%20-csynchronous_commit%3Doff"), "SHOW synchronous_commit"), "on");
  EXPECT_EQ(ask(**open(url + "%20-csynchronous_commit%3Dremote_apply"), "SHOW synchronous_commit"), "remote_apply");
}

TEST_F(Postgres, LineageChangesWhenTheTablesAreMadeAnewAndNeedsNoRights) {
  const auto lineage_at = [&](const std::string& at) {
    const auto database = std::move(*open(at));
    std::string name;
    EXPECT_TRUE(database->read([&](Connection& connection) { name = database->lineage(connection); }));
    return name;
  };
  ASSERT_TRUE(run_script(**open(url), "CREATE TABLE migrations ()"));
  const std::string first = lineage_at(url);
  EXPECT_EQ(lineage_at(url + "%20-crole%3Dpg_read_all_data"), first);
  ASSERT_TRUE(run_script(**open(url), "DROP TABLE migrations; CREATE TABLE migrations ()"));
  EXPECT_NE(lineage_at(url), first);
}

}  // namespace
}  // namespace curto::testing
