#include "links/webhooks/retry_rules.hpp"
#include "store/delivery_store.hpp"
#include "store/migrations.hpp"
#include "store/webhook_store.hpp"
#include "support/databases.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr Time kStart = std::chrono::sys_days{std::chrono::year{2030} / 1 / 1};

TEST(WebhookRetries, RunForAboutThreeDays) {
  Delivery delivery{.event = WebhookEvent::link_created, .next_attempt_at = kStart, .response_status = 500};
  while (delivery.status == DeliveryStatus::pending) retry_rules::count_attempt(delivery, delivery.next_attempt_at);
  EXPECT_EQ(delivery.status, DeliveryStatus::failed);
  EXPECT_EQ(delivery.attempts, 11);
  EXPECT_GT(delivery.next_attempt_at - kStart, 67h);
  EXPECT_LT(delivery.next_attempt_at - kStart, 84h);
}

TEST(WebhookRetries, DisableOnlyAWebhookThatKeepsFailingForDays) {
  const std::array failure{Delivery{.response_status = 500}};
  Webhook stray;
  for (const Time now : {kStart, kStart + days(9)}) retry_rules::judge_round(stray, failure, now);
  EXPECT_TRUE(stray.enabled);

  Webhook dead;
  for (Time now = kStart; now < kStart + days(3); now += 1h) retry_rules::judge_round(dead, failure, now);
  EXPECT_TRUE(dead.enabled);
  EXPECT_EQ(dead.paused_until, kStart + 71h + 1min);
  retry_rules::judge_round(dead, failure, kStart + days(3));
  EXPECT_FALSE(dead.enabled);
}

class WebhookStoreTest : public testing::DatabaseTest {
 protected:
  static constexpr WebhookId kId = 5;

  void SetUp() override {
    DatabaseTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(migrate(database(), kLinkSchema));
    write([](Connection& connection) {
      webhook_store::save(connection, {.id = kId, .workspace = 1});
      webhook_store::enqueue(connection, {&kId, 1}, WebhookEvent::link_created, "{}", kStart);
    });
  }

  void write(FunctionRef<void(Connection&)> work) { ASSERT_TRUE(database().apply(work)); }
};

TEST_P(WebhookStoreTest, ALeaseKeepsOthersOutUntilItRunsOut) {
  write([](Connection& connection) {
    EXPECT_TRUE(webhook_store::lease(connection, kId, kStart, kStart + 30s));
    EXPECT_TRUE(webhook_store::due(connection, kStart + 29s).empty());
    EXPECT_FALSE(webhook_store::lease(connection, kId, kStart + 29s, kStart + 59s));
    EXPECT_EQ(webhook_store::due(connection, kStart + 30s).size(), 1);
    EXPECT_TRUE(webhook_store::lease(connection, kId, kStart + 30s, kStart + 60s));
    EXPECT_FALSE(webhook_store::release(connection, kId, kStart + 30s, kStart + 31s));
    EXPECT_TRUE(webhook_store::release(connection, kId, kStart + 60s, kStart + 31s));
  });
}

TEST_P(WebhookStoreTest, TheLogKeepsSevenDays) {
  write([](Connection& connection) {
    const std::vector<WebhookId> many(700, kId);
    webhook_store::enqueue(connection, many, WebhookEvent::link_updated, "{}", kStart);
    webhook_store::enqueue(connection, {&kId, 1}, WebhookEvent::link_deleted, "{}", kStart + 1s);
  });
  for (const bool more : {true, false}) EXPECT_EQ(*delivery_store::prune(database(), kStart + days(7) + 1s), more);
  write([](Connection& connection) {
    const std::vector<Delivery> left = delivery_store::list(connection, kId, std::nullopt, "", 1000);
    ASSERT_EQ(left.size(), 1);
    EXPECT_EQ(left.front().event, WebhookEvent::link_deleted);
  });
}

INSTANTIATE_ON_EACH_DATABASE(WebhookStoreTest);

}  // namespace
}  // namespace curto
