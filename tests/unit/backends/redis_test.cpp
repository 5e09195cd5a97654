#include <gmock/gmock.h>

#include <map>
#include <random>

#include "backends/redis/redis_cache.hpp"
#include "backends/redis/redis_client.hpp"
#include "backends/redis/redis_url.hpp"
#include "support/databases.hpp"
#include "support/fake_clock.hpp"

namespace curto::testing {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Duration kPatience{30'000};

TEST(RedisUrl, ReadsEachPart) {
  const Result<RedisUrl> plain = parse_redis_url("rediss://app:p%2Fw@rd@[::1]:7000/3", "redis");
  ASSERT_TRUE(plain);
  EXPECT_EQ(std::tie(plain->user, plain->password, plain->hosts.at(0).name, plain->hosts.at(0).port, plain->database,
                     plain->tls),
            std::tuple("app", "p/w@rd", "::1", 7000, 3U, true));

  const Result<RedisUrl> group = parse_redis_url("redis+sentinel://:secret@one,two:5000/main/2", "redis");
  ASSERT_TRUE(group);
  EXPECT_EQ(std::tie(group->password, group->hosts.at(0).port, group->hosts.at(1).port, group->master, group->database),
            std::tuple("secret", 26379, 5000, "main", 2U));
}

TEST(RedisUrl, IsRefusedWithoutQuotingIt) {
  for (const char* url : {"hunter2", "http://:hunter2@host", "redis://:hunter2@", "redis://:hunter2@host:99999",
                          "redis://:hunter2@host/x", "redis://:hunter2@a,b", "redis+sentinel://:hunter2@a,b"}) {
    const Result<RedisUrl> parsed = parse_redis_url(url, "clicks.log");
    ASSERT_FALSE(parsed) << url;
    EXPECT_THAT(parsed.error().describe(), AllOf(HasSubstr("`clicks.log`"), Not(HasSubstr("hunter2"))));
  }
}

class Redis : public ::testing::Test {
 protected:
  void SetUp() override {
    if (url.empty()) GTEST_SKIP() << "TEST_REDIS_URL is not set";
    client = std::move(*open(url));
    cache = std::move(*open_redis_cache(url, prefix, clock, kPatience));
  }

  Result<std::unique_ptr<RedisClient>> open(const std::string& at) {
    return open_redis({.url = at, .setting = "redis", .timeout = kPatience}, clock);
  }

  void put(FeedPosition as_of, const std::string& key, const std::string& routes) {
    const Status status = cache->put(as_of, {{Lookup{key, routes}}});
    ASSERT_TRUE(status) << status.error().describe();
  }

  // "routes@version", or "miss".
  std::string get(const std::string& key, std::int64_t history = 1) {
    const auto answer = cache->get(history, {&key, 1})->at(0);
    return answer ? answer->routes + "@" + std::to_string(answer->as_of) : "miss";
  }

  std::string url = environment("TEST_REDIS_URL");
  std::string prefix = to_hex(random_bytes(8)) + ":";
  FakeClock clock;
  std::unique_ptr<RedisClient> client;
  std::unique_ptr<SharedCache> cache;
};

TEST_F(Redis, APipelineKeepsEachReplyInItsPlace) {
  const std::string key = prefix + "k\0\r\n"s;
  const auto replies = client->pipeline(
      std::vector<RedisCommand>{{"SET", key, "\0\xff"s}, {"INCR", key}, {"MGET", key, prefix}, {"STRLEN", key}});
  ASSERT_TRUE(replies);
  EXPECT_EQ(replies->at(1).type, RedisReply::Type::error);
  EXPECT_EQ(replies->at(2).items.at(0).text, "\0\xff"s);
  EXPECT_EQ(replies->at(2).items.at(1).type, RedisReply::Type::nil);
  EXPECT_EQ(replies->at(3).integer, 2);
}

TEST_F(Redis, AScriptIsSentInFullOnlyWhereItIsUnknown) {
  const RedisScript script("return KEYS[1] .. ARGV[1] -- " + prefix);
  EXPECT_EQ(client->run(script, {"a"}, {"b"})->text, "ab");
  EXPECT_EQ(client->call({"EVALSHA", script.sha1, "1", "c", "d"})->text, "cd");
}

TEST_F(Redis, AConnectionThatWasClosedWhileIdleIsReplaced) {
  const std::int64_t id = client->call({"CLIENT", "ID"})->integer;
  ASSERT_EQ((*open(url))->call({"CLIENT", "KILL", "ID", std::to_string(id)})->integer, 1);
  ASSERT_TRUE((*open(url))->call({"PING"}));
  EXPECT_NE(client->call({"CLIENT", "ID"})->integer, id);
}

TEST_F(Redis, LogsInAndPicksTheDatabase) {
  const std::string user = to_hex(random_bytes(8));
  ASSERT_TRUE(client->call({"ACL", "SETUSER", user, "on", ">hunter2", "allkeys", "allcommands"}));
  const std::string host = url.substr(url.find("//") + 2);
  const auto right = open("redis://" + user + ":hunter2@" + host + "/5");
  ASSERT_TRUE(right);
  EXPECT_THAT((*right)->call({"CLIENT", "INFO"})->text, AllOf(HasSubstr("user=" + user), HasSubstr(" db=5 ")));

  for (const std::string& wrong : {"redis://" + user + ":hunter3@" + host, url + "/9999"}) {
    const auto refused = open(wrong);
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().kind, ErrorKind::invalid);
    EXPECT_THAT(refused.error().describe(), AllOf(HasSubstr("`redis`"), Not(HasSubstr("hunter"))));
  }
}

using RedisCache = Redis;

TEST_F(RedisCache, HoldsNothingWithoutAPositionInTheSameHistory) {
  EXPECT_EQ(*cache->position(), std::nullopt);
  put({1, 5}, "a", "early");
  ASSERT_TRUE(cache->reset({}, {1, 5}));
  put({2, 5}, "a", "foreign");
  EXPECT_EQ(get("a"), "miss");
  put({1, 5}, "a", "\0one"s);
  EXPECT_EQ(get("a"), "\0one@5"s);
  EXPECT_EQ(get("a", 2), "miss");
}

TEST_F(RedisCache, ASlowFillCannotBringBackAnOldValue) {
  ASSERT_TRUE(cache->reset({}, {1, 5}));
  put({1, 6}, "a", "new");
  put({1, 5}, "a", "old");
  EXPECT_EQ(get("a"), "new@6");

  ASSERT_TRUE(cache->advance({1, 5}, 7, std::vector<Change>{{"a", 6}, {"b", 7}}));
  put({1, 6}, "b", "old");
  EXPECT_EQ(get("a"), "new@7");
  EXPECT_EQ(get("b"), "miss");
}

TEST_F(RedisCache, MovesOnlyFromWhereItIs) {
  constexpr FeedPosition kStart{-0x7123456789abcdef, 5};
  ASSERT_TRUE(cache->reset({}, kStart));
  put(kStart, "a", "one");
  ASSERT_TRUE(cache->advance({kStart.history, 4}, 9, std::vector<Change>{{"a", 9}}));
  ASSERT_TRUE(cache->advance({kStart.history + 1, 5}, 9, {}));
  ASSERT_TRUE(cache->reset({}, {1, 9}));
  EXPECT_EQ(*cache->position(), kStart);
  EXPECT_EQ(get("a", kStart.history), "one@5");

  ASSERT_TRUE(cache->reset(kStart, kStart));
  EXPECT_EQ(get("a", kStart.history), "miss");
}

TEST_F(RedisCache, EntriesDoNotOutliveALostPosition) {
  ASSERT_TRUE(cache->reset({}, {1, 5}));
  put({1, 9}, "a", "old");
  ASSERT_TRUE(client->call({"DEL", prefix + "position"}));
  ASSERT_TRUE(cache->reset({}, {1, 7}));
  EXPECT_EQ(get("a"), "miss");
  put({1, 7}, "a", "new");
  EXPECT_EQ(get("a"), "new@7");
}

TEST_F(RedisCache, NotFoundIsKeptBrieflyAndLinksForAboutAnHour) {
  ASSERT_TRUE(cache->reset({}, {1, 5}));
  put({1, 5}, "absent", "");
  put({1, 5}, "present", "routes");
  EXPECT_EQ(get("absent"), "@5");
  EXPECT_NEAR(client->call({"TTL", prefix + "link:absent"})->integer, 20, 10);
  EXPECT_NEAR(client->call({"TTL", prefix + "link:present"})->integer, 3'600, 660);
}

// Fills of any age, and a position that lags, arrive in any order.
TEST_F(RedisCache, EveryAnswerIsWhatTheDatabaseHeldAtItsVersion) {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c, cert-msc51-cpp): seeded on purpose
  std::vector<Change> feed;
  std::vector<std::map<std::string, std::string>> states(1);
  Version position = 0;
  int hits = 0;
  ASSERT_TRUE(cache->reset({}, {1, 0}));
  for (int step = 0; step < 2'000; ++step) {
    const std::string key = std::to_string(random() % 4);
    const Version latest = std::ssize(feed);
    const Version recent = std::max<Version>(0, latest - static_cast<Version>(random() % 4));
    if (const auto action = random() % 4; action == 0) {
      feed.push_back({key, latest + 1});
      states.push_back(states.back());
      states.back()[key] = std::to_string(step);
    } else if (action == 1 && recent > position) {
      ASSERT_TRUE(cache->advance({1, position}, recent, std::span(feed).subspan(position, recent - position)));
      position = recent;
    } else {
      put({1, recent}, key, states[recent][key]);
    }
    if (const auto answer = cache->get(1, {&key, 1})->at(0)) {
      ASSERT_EQ(answer->routes, states.at(answer->as_of)[key]) << "at step " << step;
      ++hits;
    }
  }
  EXPECT_GT(hits, 500);
}

TEST_F(RedisCache, LeavesRoomForTheClickLogAndStillFollowsChangesWhenFull) {
  const auto lift_limit = [](RedisClient* redis) { EXPECT_TRUE(redis->call({"CONFIG", "SET", "maxmemory", "0"})); };
  const std::unique_ptr<RedisClient, decltype(lift_limit)> lift_at_end(client.get(), lift_limit);
  ASSERT_TRUE(cache->reset({}, {1, 5}));
  put({1, 5}, "a", "old");
  ASSERT_TRUE(client->call({"CONFIG", "SET", "maxmemory", "1"}));
  clock.advance(Duration{1'000});
  put({1, 5}, "b", "no room");
  EXPECT_EQ(get("b"), "miss");
  ASSERT_TRUE(cache->advance({1, 5}, 6, {}));
  ASSERT_TRUE(cache->advance({1, 6}, 7, std::vector<Change>{{"a", 7}}));
  EXPECT_EQ(*cache->position(), (FeedPosition{1, 7}));
  EXPECT_EQ(get("a"), "miss");
}

}  // namespace
}  // namespace curto::testing
