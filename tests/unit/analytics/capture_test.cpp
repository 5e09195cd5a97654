// From a request to a batch: user agents, countries, referrers, visitors, and the bounded buffers.
#include <fstream>
#include <latch>
#include <random>

#include "analytics/capture/click_collector.hpp"
#include "analytics/capture/referrer.hpp"
#include "analytics/runs/visitor_sketch.hpp"
#include "analytics/statistics_rig.hpp"
#include "base/csv.hpp"
#include "base/metrics.hpp"
#include "base/resources.hpp"

namespace curto::testing {
namespace {

IpAddress address(std::string_view text) { return IpAddress::parse(text).value(); }

TEST(UserAgents, TellsDeviceBrowserSystemAndBots) {
  const std::string webkit = " AppleWebKit/537.36 (KHTML, like Gecko) ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", "desktop/Firefox/Linux"},
      {"Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + webkit + "Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0",
       "desktop/Edge/Windows"},
      {"Mozilla/5.0 (Linux; Android 10; K)" + webkit + "Chrome/126.0.0.0 Mobile Safari/537.36",
       "mobile/Chrome Mobile/Android"},
      {"Mozilla/5.0 (Linux; Android 13; SM-X700)" + webkit + "Chrome/126.0.0.0 Safari/537.36", "tablet/Chrome/Android"},
      {"Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 "
       "Mobile/15E148 Safari/604.1",
       "tablet/Mobile Safari/iOS"},
      // People whose phone or browser has a bot's word in its name.
      {"Mozilla/5.0 (Linux; Android 9; CUBOT X19)" + webkit + "Chrome/99.0.0.0 Mobile Safari/537.36",
       "mobile/Chrome Mobile/Android"},
      {"Mozilla/5.0 (Linux; Android 14)" + webkit + "Chrome/126.0.0.0 Mobile Safari/537.36 MetaIAB Facebook",
       "mobile/Chrome Mobile/Android"},
      {"Mozilla/5.0 (Linux; Android 14)" + webkit + "Chrome/126.0.0.0 Mobile Safari/537.36 Viber/22.1",
       "mobile/Chrome Mobile/Android"},
      // A name that the sender chose is kept only if it looks like a product's.
      {"Notes/12 CFNetwork/1410.0.3", "/Notes/"},
      {"ana@example.com/12 CFNetwork/1410.0.3", "/(other)/"},
      {"Phone 5550123456/12 CFNetwork/1410.0.3", "/(other)/"},
      {"", "//"},
      {"\xFF\xFE", "//"},
  };
  const UserAgents agents;
  for (const auto& [text, wanted] : cases) {
    const Agent agent = agents.classify(text);
    EXPECT_EQ(std::string(agent.device) + "/" + agent.browser + "/" + agent.system, wanted) << text;
    EXPECT_FALSE(agent.bot) << text;
  }
  for (const char* bot :
       {"Twitterbot/1.0", "facebookexternalhit/1.1", "Slackbot-LinkExpanding 1.0", "WhatsApp/2.23.20.0", "curl/8.5.0",
        "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "NeverHeardOfBot/0.1"}) {
    EXPECT_TRUE(agents.classify(bot).bot) << bot;
  }
}

TEST(VisitorProfiler, BelievesTheCountryHeaderOfATrustedProxyAlone) {
  VisitorProfiler profiler({.country_header = "CF-IPCountry"});
  const std::array headers{http::Header{"cf-ipcountry", "nz"}};
  http::Request request{.headers = headers,
                        .user_agent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X)",
                        .client = address("8.8.8.8")};
  const VisitorProfile profile = profiler.profile(request);
  EXPECT_EQ(profile.device + profile.system + profile.country, "mobileiOSUS");
  request.from_trusted_proxy = true;
  EXPECT_EQ(profiler.profile(request).country, "NZ");
}

TEST(Referrer, IsItsWholeHostAndNothingElse) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"https://News.Example.co.uk/a?b#c", "news.example.co.uk"},
      {"https://user:secret@www.example.com.:8443?q=@", "www.example.com"},
      {"android-app://com.google.android.gm/", "com.google.android.gm"},
      {"http://[2001:DB8::1]:80/", "[2001:db8::1]"},
      {"example.com", ""},
      {"https://=cmd|calc/", ""},
      {"https://\xFF/", ""},
      {"https://" + std::string(254, 'a'), ""},
  };
  for (const auto& [referrer, host] : cases) EXPECT_EQ(referrer_host(referrer_authority(referrer)), host) << referrer;
}

TEST(Countries, FollowsItsFileAndOutlivesDamageToIt) {
  const TempFolder folder;
  const std::filesystem::path file = folder.path() / "countries.mmdb";
  Countries countries(file);
  const auto country_after_writing = [&](std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
    countries.refresh();
    return countries.find(address("2a01:4f8::1")).letters();
  };
  countries.refresh();
  EXPECT_FALSE(countries.find(address("8.8.8.8")));
  const std::string_view real = resource("click-data/dbip-country.mmdb");
  EXPECT_EQ(country_after_writing(real.substr(0, real.size() / 2)), "");
  EXPECT_EQ(country_after_writing(real), "DE");
  EXPECT_EQ(country_after_writing("cut short"), "DE");
  EXPECT_EQ(countries.find(address("8.8.8.8")).letters(), "US");
}

TEST(Countries, TellsNeighbouringNetworksApart) {
  Countries countries({});
  countries.refresh();
  for (const auto& [text, country] : std::vector<std::pair<const char*, const char*>>{{"1.0.0.255", "AU"},
                                                                                      {"1.0.1.0", "CN"},
                                                                                      {"1.0.16.1", "JP"},
                                                                                      {"1.0.255.255", "TH"},
                                                                                      {"127.0.0.1", ""},
                                                                                      {"::1", ""}}) {
    EXPECT_EQ(countries.find(address(text)).letters(), country) << text;
  }
}

TEST(VisitorSketch, IsWithinTwoPercentAtEverySizeAndMergesAsAUnion) {
  std::mt19937_64 random(4);
  const auto part = std::make_unique<VisitorSketch>();
  const auto merged = std::make_unique<VisitorSketch>();
  std::int64_t visitors = 0;
  EXPECT_EQ(part->estimate(), 0);
  for (const std::int64_t goal : {1, 10, 100, 1000, 5000, 20'000, 100'000, 1'000'000}) {
    for (; visitors < goal; ++visitors) part->add(visitor_mark(random()));
    EXPECT_NEAR(part->estimate(), goal, goal * 0.02);
    std::string packed;
    part->pack(packed);
    EXPECT_LE(packed.size(), std::min<std::int64_t>(1 + (3 * goal), 16'400));
    VarintReader in(packed);
    merged->add(in);
    EXPECT_EQ(merged->estimate(), part->estimate());
  }
}

TEST(Csv, QuotesAndLetsNoFieldBeAFormula) {
  std::string row;
  append_csv_row(row, {"a", "", "b,\"c\"", "=1+1", "-x", "@y", "z;=2"});
  EXPECT_EQ(row, "a,,\"b,\"\"c\"\"\",'=1+1,'-x,'@y,\"z;=2\"\r\n");
}

// Holds every append until it is thawed.
class FrozenLog final : public ClickLog {
 public:
  Status append(std::span<const std::string> more) override {
    thawed.wait();
    batches.insert(batches.end(), more.begin(), more.end());
    return {};
  }
  Result<std::vector<std::string>> take(std::size_t /*bytes*/) override { return batches; }
  Status acknowledge() override { return {}; }

  std::latch thawed{1};
  std::vector<std::string> batches;
};

TEST(ClickCollector, DropsAndCountsWhatAFrozenLogHasNoRoomFor) {
  constexpr std::uint64_t kClicks = 150'000;
  FrozenLog log;
  const std::uint64_t dropped_before = metrics::value(metrics::Counter::clicks_dropped);
  {
    VisitorProfiler profiler({});
    ClickCollector collector(log, profiler, VisitorKey::random());
    const std::unique_ptr<ClickBuffer> buffer = collector.make_buffer();
    for (std::uint64_t i = 0; i < kClicks; ++i) {
      const std::string made_up = std::to_string(i);
      const std::string referrer = "https://" + std::string(200, 'r') + made_up;
      buffer->record(1, 1, 0,
                     {.user_agent = "Agent/" + made_up, .referrer = referrer, .received = system_clock().now()});
    }
    log.thawed.count_down();
  }
  std::size_t logged = 0;
  std::size_t bytes = 0;
  for (const std::string& batch : log.batches) {
    logged += BatchView::open(batch).value().size();
    bytes += batch.size();
  }
  const std::uint64_t dropped = metrics::value(metrics::Counter::clicks_dropped) - dropped_before;
  EXPECT_GT(logged, 0);
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(logged + dropped, kClicks);
  EXPECT_LT(bytes, 13U << 20U);
}

}  // namespace
}  // namespace curto::testing
