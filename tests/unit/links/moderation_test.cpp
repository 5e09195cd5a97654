#include "support/link_service_test.hpp"

#include "links/moderation/sweeper.hpp"
#include "links/reputation/link_judge.hpp"
#include "redirect/link_pages.hpp"
#include "store/case_store.hpp"
#include "store/link_store.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

class Moderation : public testing::LinkServiceTest {
 protected:
  Moderator& moderator() { return node->writes.moderator; }

  // Gives the link as it is afterwards.
  Link judge(const Link& link, std::optional<Warning> warning) {
    const Verdict verdict{link, std::move(warning), "Checked"};
    EXPECT_TRUE(moderator().apply({&verdict, 1}).front());
    return database()
        .fetch([&](Connection& connection) { return link_store::find(connection, link.name); })
        ->value_or(Link{});
  }

  std::size_t queued() {
    return database()
        .fetch([&](Connection& connection) { return case_store::open(connection, {}, 10, clock.now()); })
        ->cases.size();
  }

  std::int64_t count(std::string_view rows) {
    const std::string sql = std::string("SELECT COUNT(*) FROM ").append(rows);
    return database().fetch([&](Connection& connection) { return connection.query_integer(sql); })->value_or(-1);
  }

  const Principal moderating{.role = Role::operator_};
};
INSTANTIATE_ON_EACH_DATABASE(Moderation);

TEST_P(Moderation, GooglesWarningLastsHalfAnHourAndIsRenewedQuietly) {
  const Warning warning{VerdictSource::safe_browsing, Threat::malware, "", clock.now() + 5h};
  const Link link = judge(create({}), warning);
  const std::string stored = to_text(link.warning);
  EXPECT_TRUE(warning_of({.warning = stored}, clock.now() + 29min));
  EXPECT_FALSE(warning_of({.warning = stored}, clock.now() + 30min));
  EXPECT_EQ(queued(), 1);

  clock.advance(31min);
  EXPECT_EQ(queued(), 0);
  EXPECT_EQ(node->writes.formatter.to_text(link, clock.now()).find("warning"), std::string::npos);
  const std::int64_t entries = count("audit_log");
  judge(link, warning);
  EXPECT_EQ(queued(), 1);
  EXPECT_EQ(count("audit_log"), entries);
}

TEST_P(Moderation, AVerdictOnEarlierDestinationsIsDropped) {
  const Link judged = create({});
  edit(judged, {.input = {.destination = "https://example.org/"}});
  EXPECT_FALSE(judge(judged, Warning{VerdictSource::list}).warning);
}

TEST_P(Moderation, AnEditOfOtherDestinationsDoesNotOutrunARescan) {
  const auto rules_to = [](const char* destination) {
    Rules rules(1);
    rules.front().variants.push_back({.destination = destination});
    return rules;
  };
  const Link read = create({.input = {.rules = rules_to("https://example.org/1")}});
  Reputation& reputation = node->writes.reputation;
  ASSERT_TRUE(reputation.lists.add(moderating, "deny", "example.com", ""));
  LinkJudge rescan(reputation, moderator(), *reputation.local_lists(), clock.now());
  ASSERT_TRUE(rescan.judge_locally(read));
  edit(read, {.input = {.rules = rules_to("https://example.org/2")}});
  ASSERT_TRUE(rescan.apply());
  EXPECT_EQ(queued(), 1);

  judge(read, std::nullopt);
  EXPECT_EQ(queued(), 1);
}

TEST_P(Moderation, AnOverruledSourceHasNoSayUntilTheDestinationChanges) {
  const Link link = judge(create({}), Warning{VerdictSource::list});
  ASSERT_TRUE(moderator().take_down(moderating, link.name, "Spam"));
  EXPECT_EQ(count("takedown_domains WHERE name = 'example.com'"), 1);
  ASSERT_TRUE(moderator().restore(moderating, link.name, "Fine"));
  EXPECT_EQ(count("takedown_domains"), 0);
  EXPECT_FALSE(judge(link, Warning{VerdictSource::list}).warning);
  EXPECT_TRUE(judge(link, Warning{VerdictSource::signs}).warning);
  ASSERT_TRUE(moderator().clear(moderating, link.name, "Fine"));
  EXPECT_FALSE(judge(link, Warning{VerdictSource::signs}).warning);

  const Link moved = edit(link, {.input = {.destination = "https://example.org/"}});
  EXPECT_TRUE(judge(moved, Warning{VerdictSource::signs}).warning);
}

TEST_P(Moderation, NoCheckLiftsAnOperatorsWarning) {
  const Link link = *moderator().flag(moderating, create({}).name, Threat::spam, "Spam");
  EXPECT_EQ(judge(link, Warning{VerdictSource::signs}).warning, link.warning);
  EXPECT_EQ(judge(link, std::nullopt).warning, link.warning);
}

TEST_P(Moderation, ASweepWalksPastManyLinksAndTakesAStaleStrideOnce) {
  ASSERT_TRUE(database().apply([&](Connection& connection) {
    for (LinkId id = 1; id <= 5000; ++id) {
      const char* const destination = id % 1000 == 1 ? "https://bad.example.net/" : "https://example.com/";
      link_store::insert(connection, {.id = id,
                                      .workspace = principal.workspace,
                                      .name = {.code = std::to_string(id)},
                                      .settings = {destination}});
    }
  }));
  Sweeper sweeper(database(), node->writes.writer);
  const Sweep started = *sweeper.start(moderating, {.destination_domain = "example.net"}, "Spam");
  const Sweep halfway = *sweeper.advance(started);
  EXPECT_TRUE(halfway.is_running());
  EXPECT_EQ(sweeper.advance(started)->place, halfway.place);
  while (*sweeper.advance_all()) {
  }
  EXPECT_EQ(sweeper.get(started.id)->taken_down, 5);
  EXPECT_EQ(count("links WHERE status = 'taken_down'"), 5);
}

TEST(WarningPage, CreditsGoogleForItsOwnVerdictsAlone) {
  const auto page = [](VerdictSource source) {
    return warning_page({}, {.destination = "https://example.com/"}, {source, Threat::phishing, "Private"}).body;
  };
  const auto has = [](const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; };
  for (const VerdictSource source : {VerdictSource::operator_, VerdictSource::list, VerdictSource::history,
                                     VerdictSource::signs, VerdictSource::safe_browsing, VerdictSource::web_risk}) {
    const std::string html = page(source);
    EXPECT_EQ(has(html, ">Advisory provided by Google</a>"), is_google(source)) << html;
    EXPECT_EQ(has(html, "antiphishing.org"), is_google(source)) << html;
    EXPECT_EQ(has(html, "<form"), source != VerdictSource::list) << html;
    EXPECT_TRUE(has(html, "suspected") && has(html, "make mistakes") && !has(html, "Private")) << html;
  }
  EXPECT_TRUE(has(page(VerdictSource::web_risk), "web-risk/docs/advisory"));
  EXPECT_TRUE(has(page(VerdictSource::safe_browsing), "safe-browsing/v4/advisory"));
}

}  // namespace
}  // namespace curto
