#pragma once

#include <future>

#include "accounts/key_service.hpp"
#include "app/write_path.hpp"
#include "base/settings_loader.hpp"
#include "redirect/feed_follower.hpp"

#include "store/migrations.hpp"
#include "support/databases.hpp"
#include "support/fake_clock.hpp"

namespace curto::testing {

// The real write path, cache and feed follower on an empty database, with a clock that stands still.
class LinkServiceTest : public DatabaseTest {
 protected:
  struct Services {
    Services(const std::shared_ptr<Database>& database, const Clock& clock)
        : stores{database, database, database},
          cache(settings.cache_size, clock),
          follower(sources, clock),
          policies(*database, clock),
          writes({settings, url, stores, clock, domains, policies, hasher, 64,
                  std::bind_front(&FeedFollower::publish, &follower)}) {}

    Settings settings = *load_settings({{"data", "/unused"}, {"config", "/dev/null"}}, {});
    PublicUrl url = *PublicUrl::parse("https://s.example.org");
    Stores stores;
    LocalCache cache;
    RouteSources sources{cache, nullptr, {}, *stores.for_redirects};
    FeedFollower follower;
    DomainDirectory domains{*stores.for_queries, url};
    PolicyService policies;
    PasswordHasher hasher{1};
    WritePath writes;
  };

  void SetUp() override {
    DatabaseTest::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(migrate(database(), kLinkSchema));
    ASSERT_TRUE(install::check_lineage(database(), clock.now()));
    node = start_node();
    principal.workspace = KeyService(database(), clock).operator_in("default")->workspace;
  }

  void TearDown() override { node.reset(); }

  std::unique_ptr<Services> start_node() {
    auto started = std::make_unique<Services>(open_again(), clock);
    EXPECT_TRUE(started->follower.follow());
    return started;
  }

  std::vector<Result<CreatedLink>> create_all(std::vector<Result<CreateRequest>> requests) {
    const auto done = std::make_shared<std::promise<std::vector<Result<CreatedLink>>>>();
    node->writes.creator.create(principal, std::move(requests),
                                [done](auto results) { done->set_value(std::move(results)); });
    return done->get_future().get();
  }

  Link create(CreateRequest request) {
    if (!request.input.destination) request.input.destination = "https://example.com/";
    return create_all({std::move(request)}).front()->link;
  }

  Link edit(const Link& link, LinkEdit changes) {
    return *node->writes.editor.edit(principal, {&link.name, 1}, std::move(changes))->front();
  }

  FakeClock clock;
  Principal principal{.role = Role::editor};
  std::unique_ptr<Services> node;
};

}  // namespace curto::testing
