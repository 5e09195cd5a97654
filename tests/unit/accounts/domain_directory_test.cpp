#include "accounts/domains/domain_directory.hpp"

#include "store/change_feed.hpp"
#include "store/migrations.hpp"
#include "support/databases.hpp"

namespace curto {
namespace {

class DomainDirectoryTest : public testing::DatabaseTest {
 protected:
  void SetUp() override {
    DatabaseTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(migrate(database(), kLinkSchema));
    directory_ = std::make_unique<DomainDirectory>(database(), url_);
  }

  void change(FunctionRef<void(Connection&)> work) {
    ASSERT_TRUE(database().apply(work));
    ASSERT_TRUE(directory_->refresh());
  }

  void save(const std::string& name, bool removed = false) {
    change([&](Connection& connection) { domain_store::save(connection, {.name = name, .removed = removed}); });
  }

  DomainDirectory& directory() { return *directory_; }

 private:
  PublicUrl url_ = *PublicUrl::parse("https://s.example.org:8443");
  std::unique_ptr<DomainDirectory> directory_;
};

TEST_P(DomainDirectoryTest, AReaderFollowsEachChange) {
  DomainDirectory::Reader reader(directory());
  EXPECT_TRUE(reader.find_host("go.example.org").is_default());
  save("go.example.org");
  EXPECT_EQ(reader.find_host("GO.example.org.:80").id, 1);
  for (const std::string& host : {std::string(), std::string("[::1]:80"), std::string(":"), std::string(5000, 'a')}) {
    EXPECT_TRUE(reader.find_host(host).is_default()) << host;
  }
  save("go.example.org", /*removed=*/true);
  EXPECT_EQ(reader.find_host("go.example.org").id, 1);
  EXPECT_FALSE(reader.find_host("go.example.org").serves(7));
  EXPECT_EQ(directory().find("go.example.org"), 1);
  EXPECT_FALSE(directory().find_usable(7, "go.example.org"));
}

TEST_P(DomainDirectoryTest, TheDefaultDomainKeepsItsName) {
  save("s.example.org");
  EXPECT_TRUE(DomainDirectory::Reader(directory()).find_host("s.example.org").is_default());
  EXPECT_EQ(directory().find("S.example.org"), kDefaultDomain);
  EXPECT_EQ(directory().name_of(kDefaultDomain), "s.example.org:8443");
}

TEST_P(DomainDirectoryTest, NamesADomainThatAnotherNodeHasJustAdded) {
  ASSERT_TRUE(
      open_again()->apply([](Connection& connection) { domain_store::save(connection, {.name = "go.example.org"}); }));
  EXPECT_EQ(directory().name_of(1), "go.example.org");
}

TEST_P(DomainDirectoryTest, StartsAfreshWhenTheDatabaseHasForgottenCommits) {
  save("lost.example.org");
  change([](Connection& connection) {
    connection.execute("DELETE FROM domains WHERE id = 1", {});
    domain_store::save(connection, {.name = "new.example.org"});
    change_feed::begin_history(connection, {});
  });
  EXPECT_EQ(directory().find("lost.example.org"), std::nullopt);
  EXPECT_EQ(directory().find("new.example.org"), 1);
}

TEST_P(DomainDirectoryTest, KeepsWhatItHasWhileTheDatabaseFails) {
  save("go.example.org");
  ASSERT_TRUE(database().apply([](Connection& connection) { connection.run_script("DROP TABLE domains"); }));
  EXPECT_FALSE(directory().refresh());
  EXPECT_TRUE(directory().is_own_host("go.example.org"));
}

INSTANTIATE_ON_EACH_DATABASE(DomainDirectoryTest);

}  // namespace
}  // namespace curto
