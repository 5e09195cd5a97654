#include "cache/local_cache.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <thread>

#include "support/fake_clock.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBudget = 1 << 20;
constexpr std::int64_t kHistory = 7;

class LocalCacheTest : public ::testing::Test {
 protected:
  LocalCacheTest() { cache.reset({kHistory, 10}); }

  bool put(const std::string& key, const std::string& routes, Version version = 10) {
    return cache.put(key, routes, {kHistory, version});
  }

  std::optional<std::string> visit(const std::string& key) {
    const Epochs::Pin pin = reader.pin();
    const auto hit = reader.find(key, clock.now());
    refreshes += hit && hit->wants_refresh ? 1 : 0;
    return hit ? std::optional(std::string(hit->routes)) : std::nullopt;
  }

  testing::FakeClock clock;
  LocalCache cache{kBudget, clock};
  LocalCache::Reader reader{cache};
  int refreshes = 0;
};

TEST_F(LocalCacheTest, HoldsNotFoundForThirtySeconds) {
  put("gone", "");
  clock.advance(29s);
  EXPECT_EQ(visit("gone"), "");
  clock.advance(1s);
  EXPECT_EQ(visit("gone"), std::nullopt);
  EXPECT_EQ(cache.get("gone"), std::nullopt);
}

TEST_F(LocalCacheTest, RefusesAReadThatAChangeOvertook) {
  put("key", "old");
  const std::vector<Change> changes{{"key", 11}};
  cache.invalidate(changes);
  EXPECT_EQ(visit("key"), std::nullopt);
  EXPECT_FALSE(put("key", "old", 10));
  EXPECT_TRUE(put("key", "new", 11));
  EXPECT_EQ(visit("key"), "new");
}

TEST_F(LocalCacheTest, KeepsItsOwnWriteWhenTheFeedRepeatsIt) {
  cache.replace("key", "new", {kHistory, 12});
  const std::vector<Change> changes{{"key", 11}, {"key", 12}};
  cache.invalidate(changes);
  EXPECT_FALSE(put("key", "old", 11));
  EXPECT_EQ(visit("key"), "new");
}

TEST_F(LocalCacheTest, TakesNothingFromAnotherHistory) {
  put("key", "old");
  EXPECT_FALSE(cache.put("other", "routes", {kHistory + 1, 99}));
  cache.replace("key", "new", {kHistory + 1, 3});
  EXPECT_EQ(visit("key"), std::nullopt);

  put("key", "old");
  cache.reset({kHistory + 1, 3});
  EXPECT_TRUE(cache.is_empty());
  EXPECT_FALSE(put("key", "old", 99));
  EXPECT_TRUE(cache.put("key", "new", {kHistory + 1, 3}));
}

TEST_F(LocalCacheTest, RefreshesAHotEntryEarlyAndServesItWhileThatFails) {
  put("hot", "routes");
  int seconds = 0;
  for (; refreshes == 0; ++seconds, clock.advance(1s)) {
    for (int i = 0; i < 20; ++i) ASSERT_EQ(visit("hot"), "routes");
  }
  EXPECT_EQ(refreshes, 1);
  EXPECT_GT(seconds, 3500);

  clock.advance(24h);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(visit("hot"), "routes");
  EXPECT_EQ(refreshes, 2);
}

TEST_F(LocalCacheTest, KeepsToItsBudgetAndKeepsHotEntriesThroughAScan) {
  const std::string routes(150, 'r');
  for (int i = 0; i < 500; ++i) {
    put(fmt::format("hot{}", i), routes);
    visit(fmt::format("hot{}", i));
  }
  for (int i = 0; i < 40'000; ++i) {
    put(fmt::format("scan{}", i), i % 2 == 0 ? routes : "");
    ASSERT_LE(cache.bytes(), kBudget);
  }
  EXPECT_GT(cache.bytes(), kBudget * 9 / 10);
  for (int i = 0; i < 500; ++i) ASSERT_EQ(visit(fmt::format("hot{}", i)), routes) << i;
}

TEST_F(LocalCacheTest, AgreesWithAPlainMap) {
  std::mt19937 random(1);
  std::map<std::string, std::string> model;
  for (Version version = 11; version < 30'000; ++version) {
    const std::string key = std::to_string(random() % 700);
    if (random() % 3 == 0) {
      const std::vector<Change> changes{{key, version}};
      cache.invalidate(changes);
      model.erase(key);
    } else {
      ASSERT_TRUE(put(key, model[key] = std::to_string(version), version));
    }
    const std::string asked = std::to_string(random() % 700);
    ASSERT_EQ(visit(asked), model.contains(asked) ? std::optional(model[asked]) : std::nullopt);
  }
}

// Under the sanitizers this also shows that nothing is freed while a reader holds it.
TEST_F(LocalCacheTest, ReadersSeeOnlyWholeEntriesWhileAWriterEvicts) {
  const auto routes_of = [](const std::string& key) { return key + std::string(300, key.back()); };
  std::atomic<int> wrong = 0;
  std::atomic<int> hits = 0;
  const auto read = [&](const std::stop_token& stop) {
    LocalCache::Reader own(cache);
    for (std::minstd_rand random(2); !stop.stop_requested();) {
      const std::string key = std::to_string(random() % 5000);
      const Epochs::Pin pin = own.pin();

      if (const auto hit = own.find(key, clock.now())) ++(hit->routes == routes_of(key) ? hits : wrong);
    }
  };
  {
    const std::jthread first(read);
    const std::jthread second(read);
    for (int i = 0; i < 30'000 || hits < 1000; ++i) put(std::to_string(i % 5000), routes_of(std::to_string(i % 5000)));
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace curto
