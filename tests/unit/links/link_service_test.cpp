#include "support/link_service_test.hpp"

#include <fmt/core.h>

#include <latch>
#include <random>

#include "base/metrics.hpp"
#include "base/text.hpp"
#include "links/housekeeper.hpp"
#include "model/route.hpp"
#include "redirect/resolver.hpp"
#include "store/link_search.hpp"
#include "store/link_store.hpp"
#include "store/search_index.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

class Links : public testing::LinkServiceTest {
 protected:
  void keep_house() {
    const auto erase_clicks = [](WorkspaceId /*workspace*/) { return Status{}; };
    while (*Housekeeper::step(database(), clock.now(), erase_clicks) ||
           (GetParam() == Dialect::sqlite && *search_index::add_new_links(database()))) {
    }
  }

  std::int64_t count(std::string_view sql) {
    return database().fetch([&](Connection& connection) { return connection.query_integer(sql); })->value_or(-1);
  }

  void run(std::string_view sql) {
    ASSERT_TRUE(database().apply([&](Connection& connection) { connection.execute(sql, {}); }));
  }

  static std::string load(Services& on, const LinkName& name) {
    RouteLoader loader(on.sources, on.sources.primary, on.follower, system_clock());
    RouteLoader::Load wanted;
    wanted.spelling.assign(name.domain, name.code);
    loader.load({&wanted});
    const std::optional<Route> route = match_route(*wanted.routes, name.code);
    return std::string(route ? route->destination : "404");
  }
};
INSTANTIATE_ON_EACH_DATABASE(Links);

TEST_P(Links, AnIdempotencyKeyLastsADay) {
  const CreateRequest request{.input = {.expires_at = clock.now() + 1h}, .idempotency_key = "key"};
  const Link first = create(request);
  clock.advance(24h - 1ms);
  EXPECT_EQ(create(request).id, first.id);
  clock.advance(1ms);
  EXPECT_NE(create({.idempotency_key = "key"}).id, first.id);

  clock.advance(24h);
  keep_house();
  EXPECT_EQ(count("SELECT COUNT(*) FROM idempotency_keys"), 0);
  EXPECT_EQ(count("SELECT COUNT(*) FROM changes"), 1);
  EXPECT_EQ(count("SELECT COUNT(*) FROM links WHERE status = 'expired'"), 1);
}

TEST_P(Links, AGeneratedCodeThatIsTakenIsSkipped) {
  const Link first = create({});
  std::string key;
  ASSERT_TRUE(database().read([&](Connection& connection) {
    connection.query("SELECT code_key FROM install", {}, [&](const Row& row) { key = row.text(0); });
  }));
  // Straight into the store, since a create would use up an ID of its own.
  CodeGenerator generator(key);
  ASSERT_EQ(generator.code_for(first.id, 7), first.name.code);
  ASSERT_TRUE(database().apply([&](Connection& connection) {
    for (LinkId id = first.id + 1; id <= first.id + 3; ++id) {
      const std::string code = generator.code_for(id, 7);
      link_store::insert(connection,
                         {.id = id + 1'000'000, .name = {0, id % 2 == 0 ? code : to_lower(code)}, .is_alias = true});
    }
  }));
  EXPECT_GT(create({}).id, first.id + 3);
}

TEST_P(Links, AFailingStatementFailsOnlyItsOwnJob) {
  const std::vector<Status> outcomes = node->writes.writer.run(9, [](Transaction& transaction, std::size_t i) {
    transaction.connection.query_integer("INSERT INTO click_limits VALUES ($1, 0, 0) RETURNING spent",
                                         {i == 6 ? 2 : i});
    return Status{};
  });
  for (std::size_t i = 0; i < outcomes.size(); ++i) EXPECT_EQ(static_cast<bool>(outcomes[i]), i != 6) << i;
  EXPECT_EQ(count("SELECT COUNT(*) FROM click_limits"), 8);
}

TEST_P(Links, AnotherNodeFollowsTheFeedAndEmptiesItsCacheWhenItLosesItsPlace) {
  const auto other = start_node();
  const Link link = create({.input = {.destination = "https://example.com/1"}});
  const Link bystander = create({});
  EXPECT_EQ(load(*other, link.name), "https://example.com/1");
  load(*other, bystander.name);

  edit(link, {.input = {.destination = "https://example.com/2"}});
  EXPECT_EQ(load(*node, link.name), "https://example.com/2");
  ASSERT_TRUE(other->follower.follow());
  EXPECT_EQ(load(*other, link.name), "https://example.com/2");
  EXPECT_TRUE(other->cache.get(lookup_key(bystander.name)));

  edit(link, {.input = {.destination = "https://example.com/3"}});
  clock.advance(2h);
  create({});
  keep_house();
  ASSERT_TRUE(other->follower.follow());
  EXPECT_TRUE(other->cache.is_empty());
  EXPECT_EQ(load(*other, link.name), "https://example.com/3");
}

TEST_P(Links, ANewSpellingResolvesAtOnceOnANodeThatHasTheOldOne) {
  const auto other = start_node();
  EXPECT_EQ(load(*other, create({.input = {.destination = "https://example.com/go", .alias = "go"}}).name),
            "https://example.com/go");
  EXPECT_EQ(load(*other, create({.input = {.destination = "https://example.com/new", .alias = "go!"}}).name),
            "https://example.com/new");
}

TEST_P(Links, ManyRequestsForAColdCodeShareOneRead) {
  const auto cold = start_node();
  const Link link = create({});
  Spelling spelling;
  spelling.assign(link.name.domain, link.name.code);
  const std::uint64_t reads = metrics::value(metrics::Counter::primary_reads);
  RouteLoader loader(cold->sources, cold->sources.primary, cold->follower, clock);
  std::atomic<int> right = 0;
  {
    std::latch answered(1000);
    Resolver resolver(loader, 4, clock);
    for (int i = 0; i < 1000; ++i) {
      resolver.resolve(spelling, [&](const Resolver::Routes& routes) {
        if (match_route(**routes, link.name.code)->link == link.id) ++right;
        answered.count_down();
      });
    }
    answered.wait();
  }
  EXPECT_EQ(right, 1000);
  EXPECT_EQ(metrics::value(metrics::Counter::primary_reads) - reads, 1);
}

TEST_P(Links, AForgottenLeaseIsNotGivenOutAgain) {
  const Link lost = create({});
  node.reset();
  run("UPDATE id_ranges SET next_id = 1 WHERE region = 0");
  run("UPDATE install SET lineage = 'before the restore'");
  const Result<install::IdBlock> block = install::lease_ids(database(), 0, 10, clock.now());
  EXPECT_GT(block->next, lost.id + 2'000'000);
  EXPECT_GT(install::lease_ids(database(), 1, 10, clock.now())->next, 100'000'000'000);
}

TEST_P(Links, AnErasedWorkspaceLeavesOnlyTombstones) {
  const Link link =
      edit(create({.input = {.alias = "one", .title = "Private", .tags = {{"tag"}}}}), {.input = {.alias = "two"}});
  std::ignore = node->writes.editor.remove(principal, std::vector{create({}).name});
  run("UPDATE workspaces SET erased_at = 1");
  keep_house();
  ASSERT_TRUE(node->follower.follow());
  EXPECT_EQ(load(*node, link.name), "");
  EXPECT_EQ(count("SELECT COUNT(*) FROM links WHERE destination || title || tags = '' AND deleted_at IS NOT NULL"), 3);
  EXPECT_EQ(count("SELECT (SELECT COUNT(*) FROM link_tags) + (SELECT COUNT(*) FROM link_counts)"), 0);
}

// More links than one scan takes, so that the index, the links that it lacks, and edits since are all in play.
TEST_P(Links, SearchAgreesWithAPlainFilter) {
  const std::array<std::string, 11> words{"größe", "100%",        "a_b",  "日本語", "say\"so", "ab",
                                          "Zebra", "back\\slash", "東京", "🍕",     "\""};
  std::mt19937 random(3);
  const auto make_input = [&] {
    return LinkInput{.destination = fmt::format("https://example.com/{}", random() % 500),
                     .title = random() % 40 == 0 ? "The " + words.at(random() % words.size()) : "",
                     .tags = std::vector<std::string>(random() % 2, "common")};
  };
  std::vector<Link> links;
  // The clock goes back once, as the times of imported links do.
  for (const auto& [size, later] : {std::pair(1200U, 5s), {1200U, -2s}, {1200U, 1s}, {1200U, 9s}, {100U, 1s}}) {
    std::vector<Result<CreateRequest>> requests;
    requests.reserve(size);
    for (std::size_t i = 0; i < size; ++i) requests.emplace_back(CreateRequest{make_input()});
    for (const Result<CreatedLink>& created : create_all(std::move(requests))) links.push_back(created->link);
    clock.advance(later);
    keep_house();
  }
  std::ranges::sort(links, {}, [](const Link& link) { return std::pair(link.created_at, link.id); });
  for (std::size_t i = 0; i < links.size(); i += 50) {
    links[i] = edit(links[i], {.input = {.title = words.at(random() % words.size())}, .enabled = i % 100 == 0});
  }

  std::vector<link_search::Filter> filters{
      {.words = {"/123", "example"}}, {.words = {"/7", "e"}}, {.tag = "common"}, {.status = LinkStatus::disabled}};
  for (const std::string& word : words) {
    for (const char* tag : {"", "common"}) filters.push_back({.words = {to_lower_unicode(word)}, .tag = tag});
  }
  for (link_search::Filter& filter : filters) {
    filter.workspace = principal.workspace;
    std::vector<LinkId> expected;
    for (const Link& link : links) {
      const LinkSettings& settings = link.settings;
      const std::string text =
          to_lower_unicode(fmt::format("{} {} {}", link.name.code, settings.title, settings.destination));
      const auto has = [&](const std::string& word) { return text.find(word) != std::string::npos; };
      if (std::ranges::all_of(filter.words, has) && (filter.tag.empty() || !settings.tags.empty()) &&
          filter.status.value_or(link.status) == link.status) {
        expected.push_back(link.id);
      }
    }
    ASSERT_FALSE(expected.empty());
    for (const auto direction : {link_search::Direction::oldest_first, link_search::Direction::newest_first}) {
      std::vector<LinkId> found;
      const std::size_t limit = expected.size() / 3 + 1;
      for (std::optional<link_search::Place> after;;) {
        const std::vector<Link> page = *database().fetch(
            [&](Connection& connection) { return link_search::by_age(connection, filter, direction, after, limit); });
        std::ranges::copy(ids_of(page), std::back_inserter(found));
        if (page.size() < limit) break;
        after = {page.back().created_at, page.back().id};
      }
      EXPECT_EQ(found, expected) << ::testing::PrintToString(filter.words) << filter.tag;
      std::ranges::reverse(expected);
    }
  }
}

}  // namespace
}  // namespace curto
