// The contract of ClickLog, on each of its back ends. Kafka's is librdkafka's mock cluster.
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <set>
#include <thread>

#include "analytics/log/database_click_log.hpp"
#include "analytics/statistics_rig.hpp"
#include "backends/kafka/kafka_click_log.hpp"
#include "backends/redis/redis_click_log.hpp"

namespace curto::testing {
namespace {

using namespace std::chrono_literals;
using Batches = std::multiset<std::string>;

class MockKafka {
 public:
  MockKafka() {
    rd_kafka_conf_t* const conf = rd_kafka_conf_new();
    rd_kafka_conf_set(conf, "log_level", "0", nullptr, 0);
    owner_ = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
    cluster_ = rd_kafka_mock_cluster_new(owner_, 1);
    rd_kafka_mock_topic_create(cluster_, "clicks", 3, 1);
  }
  MockKafka(const MockKafka&) = delete;
  MockKafka& operator=(const MockKafka&) = delete;
  ~MockKafka() {
    rd_kafka_mock_cluster_destroy(cluster_);
    rd_kafka_destroy(owner_);
  }

  // The mock waits out a whole session before it gives a group's partitions to a new member.
  [[nodiscard]] std::string url() const {
    return std::string("kafka://") + rd_kafka_mock_cluster_bootstraps(cluster_) +
           "/clicks?session.timeout.ms=5000&heartbeat.interval.ms=500";
  }
  void set_up(bool up) { (up ? rd_kafka_mock_broker_set_up : rd_kafka_mock_broker_set_down)(cluster_, 1); }

 private:
  rd_kafka_t* owner_;
  rd_kafka_mock_cluster_t* cluster_;
};

// Takes until `count` batches have come.
Batches take_all(ClickLog& log, std::size_t count) {
  Batches batches;
  for (const auto give_up = std::chrono::steady_clock::now() + 60s;
       batches.size() < count && std::chrono::steady_clock::now() < give_up;) {
    const Result<std::vector<std::string>> some = log.take(1 << 20);
    if (some) batches.insert(some->begin(), some->end());
    if (!some || some->empty()) std::this_thread::sleep_for(20ms);
  }
  return batches;
}

class ClickLogContract : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "kafka") {
      kafka_.emplace();
    } else if (GetParam() == "redis") {
      if (environment("TEST_REDIS_URL").empty()) GTEST_SKIP() << "TEST_REDIS_URL is not set";
    } else {
      const Dialect dialect = GetParam() == "sqlite" ? Dialect::sqlite : Dialect::postgres;
      if (!ScratchDatabase::is_possible(dialect)) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
      database_ = scratch_.emplace(dialect).open();
      must(migrate(*database_, kClickLogSchema));
    }
  }

  // Each is another node's handle on the same log.
  std::unique_ptr<ClickLog> open() {
    if (kafka_) return must(open_kafka_click_log(kafka_->url()));
    if (database_) return make_database_click_log(*database_, system_clock());
    return make_redis_click_log(must(open_redis({environment("TEST_REDIS_URL"), "redis", 1, 20s}, system_clock())),
                                [this] { return key_; });
  }

 private:
  std::optional<MockKafka> kafka_;
  std::optional<ScratchDatabase> scratch_;
  std::unique_ptr<Database> database_;
  std::string key_ = "clicks-" + to_hex(random_bytes(8));
};

TEST_P(ClickLogContract, DeliversEveryBatchByteForByteInBoundedTakes) {
  std::vector<std::string> batches{std::string("\0\r\n\xFF", 4)};
  while (batches.size() < 30) batches.push_back(random_bytes(100'000));
  must(open()->append(batches));

  const std::unique_ptr<ClickLog> worker = open();
  Batches taken;
  while (taken.size() < batches.size()) {
    const Batches some = take_all(*worker, 1);
    ASSERT_FALSE(some.empty());
    EXPECT_LE(some.size(), 20);
    taken.insert(some.begin(), some.end());
  }
  EXPECT_TRUE(taken == Batches(batches.begin(), batches.end()));
}

TEST_P(ClickLogContract, GivesADeadWorkersBatchesToAnotherButNotThoseAcknowledged) {
  const std::unique_ptr<ClickLog> node = open();
  std::unique_ptr<ClickLog> worker = open();
  must(node->append(std::array<std::string, 2>{"a", "b"}));
  EXPECT_EQ(take_all(*worker, 2), (Batches{"a", "b"}));
  must(worker->acknowledge());
  must(node->append(std::array<std::string, 2>{"c", "d"}));
  EXPECT_EQ(take_all(*worker, 2), (Batches{"c", "d"}));

  worker = open();
  EXPECT_EQ(take_all(*worker, 2), (Batches{"c", "d"}));
  must(worker->acknowledge());
  EXPECT_TRUE(must(worker->take(1000)).empty());
}

INSTANTIATE_TEST_SUITE_P(On, ClickLogContract, ::testing::Values("sqlite", "postgres", "redis", "kafka"),
                         [](const auto& test) { return test.param; });

TEST(KafkaClickLog, FailsWhileTheBrokerIsDownAndRecovers) {
  MockKafka kafka;
  const std::unique_ptr<ClickLog> log = must(open_kafka_click_log(kafka.url() + "&message.timeout.ms=1000"));
  const std::array<std::string, 1> batch{"a"};
  kafka.set_up(false);
  EXPECT_EQ(log->append(batch).error().kind, ErrorKind::unavailable);
  kafka.set_up(true);
  for (int tries = 0; tries < 60 && !log->append(batch);) ++tries;
  EXPECT_TRUE(take_all(*log, 1).contains("a"));
}

TEST(KafkaClickLog, NamesABadPropertyButNotItsValue) {
  const Error error = open_kafka_click_log("kafka://127.0.0.1:1/clicks?security.protocol=hunter2").error();
  EXPECT_NE(error.describe().find("security.protocol"), std::string::npos);
  EXPECT_EQ(error.describe().find("hunter2"), std::string::npos);
}

}  // namespace
}  // namespace curto::testing
