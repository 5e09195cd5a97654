#include "accounts/entrance.hpp"
#include "accounts/login_service.hpp"
#include "accounts/team_service.hpp"
#include "store/migrations.hpp"
#include "support/databases.hpp"
#include "support/fake_clock.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

class Expiry : public testing::DatabaseTest {
 protected:
  struct Services {
    Database& database;
    const Clock& clock;
    PasswordHasher hasher{1};
    KeyService keys{database, clock};
    PolicyService policies{database, clock};
    AccountBook book{database, keys, policies, clock};
    CredentialChecker checker{database, hasher, clock};
    Entrance entrance{book, checker, /*open_signup=*/false};
    LoginService logins{database, clock};
  };

  void SetUp() override {
    DatabaseTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(migrate(database(), kLinkSchema));
    node.emplace(database(), clock);
  }

  static NewUser person(std::string email) { return {std::move(email), "correct horse battery"}; }
  std::string setup_token() { return node->entrance.new_setup_token()->value_or(""); }
  Result<Login> set_up(std::string_view token) { return node->entrance.set_up({}, token, person("ana@example.org")); }

  testing::FakeClock clock;
  std::optional<Services> node;
};
INSTANTIATE_ON_EACH_DATABASE(Expiry);

TEST_P(Expiry, ASetUpLinkLastsADay) {
  const std::string older = setup_token();
  clock.advance(1ms);
  const std::string newer = setup_token();
  clock.advance(days(1) - 1ms);
  EXPECT_EQ(set_up(older).error().kind, ErrorKind::forbidden);
  EXPECT_TRUE(set_up(newer));
}

TEST_P(Expiry, ALoginLastsThirtyDays) {
  const Login login = *set_up(setup_token());
  clock.advance(days(30) - 1ms);
  EXPECT_TRUE(node->logins.authenticate(login.token, std::nullopt));
  clock.advance(1ms);
  EXPECT_EQ(node->logins.authenticate(login.token, std::nullopt).error().kind, ErrorKind::unauthenticated);
}

TEST_P(Expiry, AnInvitationLastsSevenDays) {
  const Principal owner = *node->logins.authenticate(set_up(setup_token())->token, std::nullopt);
  TeamService team(node->book);
  Invitation invitation{.role = Role::viewer};
  const std::string used = *team.invite(owner, invitation);
  const std::string late = *team.invite(owner, invitation);
  clock.advance(days(7) - 1ms);
  EXPECT_TRUE(node->entrance.sign_up({}, used, person("bob@example.org")));
  clock.advance(1ms);
  EXPECT_EQ(node->entrance.sign_up({}, late, person("eve@example.org")).error().kind, ErrorKind::not_found);
  EXPECT_FALSE(node->entrance.look_at_invitation(late));
  EXPECT_TRUE(team.invitations(owner, {.limit = 10})->empty());
}

TEST_P(Expiry, TooManyGuessesBlockAnAddressForFifteenMinutes) {
  ASSERT_TRUE(set_up(setup_token()));
  const NewUser ana = person("ana@example.org");
  for (int i = 0; i < 10; ++i) EXPECT_FALSE(node->entrance.log_in(ana.email, "a guess", "", {}));
  clock.advance(15min - 1ms);
  EXPECT_EQ(node->entrance.log_in(ana.email, ana.password, "", {}).error().kind, ErrorKind::rate_limited);
  clock.advance(1ms);
  EXPECT_TRUE(node->entrance.log_in(ana.email, ana.password, "", {}));
}

}  // namespace
}  // namespace curto
