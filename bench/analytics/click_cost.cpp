// What a click costs in CPU time and memory from its buffer to the rollups, merges included, without the HTTP server.
// The traffic is the redirect benchmark's: 65,536 addresses, 512 user agents and 64 referrers.
// Usage: click_cost FOLDER LINKS zipf|uniform MILLIONS. Prints one line.
#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>
#include <ctime>
#include <random>
#include <thread>

#include "app/analytics_parts.hpp"
#include "base/log.hpp"
#include "base/metrics.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr std::size_t kBurst = 4000;
// A million clicks a second, stamped as if they came at 200,000.
constexpr auto kPause = 4ms;
constexpr Duration kStampStep{20};

double cpu_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

class Traffic {
 public:
  Traffic(LinkId links, bool uniform) : links_(links), uniform_(uniform) {
    for (int i = 0; i < 512; ++i) {
      agents_.push_back(
          fmt::format("Mozilla/5.0 ({}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.{}.0 Safari/537.36",
                      i % 2 == 0 ? "Windows NT 10.0; Win64; x64" : "Linux; Android 10; K", 120 + (i % 16), 6000 + i));
    }
    for (int i = 0; i < 64; ++i) referrers_.push_back(fmt::format("https://site{}.example.org/", i));
    for (int i = 0; i < 65'536; ++i)
      addresses_.push_back(IpAddress::from_v4((60U << 24U) + (random_() % (35U << 24U))));
  }

  std::pair<LinkId, http::Request> next(Time now) {
    const double unit = static_cast<double>(random_() >> 11U) * 0x1p-53;
    const auto rank = static_cast<LinkId>(uniform_ ? unit * links_ : std::pow(links_ + 1.0, unit) - 1);
    const std::size_t visitor = random_() % addresses_.size();
    return {1 + (rank * 7919 % links_),
            {.user_agent = agents_[visitor % 512],
             .referrer = referrers_[visitor / 512 % 64],
             .client = addresses_[visitor],
             .received = now}};
  }

 private:
  LinkId links_;
  bool uniform_;
  std::mt19937_64 random_{1};
  std::vector<std::string> agents_;
  std::vector<std::string> referrers_;
  std::vector<IpAddress> addresses_;
};

int measure(const std::filesystem::path& folder, Traffic traffic, std::uint64_t clicks) {
  const Settings settings{.data = folder,
                          .roles = {true, true, true},
                          .retention_clicks = days{30},
                          .retention_minutes = days{2},
                          .retention_hours = days{365},
                          .retention_days = days{1825}};
  const Result<std::unique_ptr<AnalyticsParts>> parts = open_analytics(settings, system_clock());
  if (!parts) throw std::runtime_error(parts.error().describe());
  std::unique_ptr<ClickBuffer> buffer = (*parts)->make_buffer();
  std::vector<std::pair<LinkId, http::Request>> burst(kBurst);
  double on_the_loop = 0;
  Time stamp = system_clock().now();
  for (std::uint64_t sent = 0; sent < clicks; sent += kBurst, stamp += kStampStep) {
    for (auto& click : burst) click = traffic.next(stamp);
    const double before = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (const auto& [link, request] : burst) buffer->record(link, 1, kDefaultDomain, request);
    on_the_loop += cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - before;
    std::this_thread::sleep_for(kPause);
  }
  buffer.reset();

  // The work is done when the other threads have all but stopped.
  double behind_it = 0;
  for (double before = -1; behind_it - before > 0.02;) {
    std::this_thread::sleep_for(3s);
    before = std::exchange(behind_it, cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_seconds(CLOCK_THREAD_CPUTIME_ID));
  }
  const std::uint64_t counted = metrics::value(metrics::Counter::clicks_rolled_up);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:.0f} ns a click on the event loop, {:.0f} ns behind it; {} MB at most; {} of {} counted\n",
             on_the_loop * 1e9 / clicks, behind_it * 1e9 / clicks, usage.ru_maxrss / 1024, counted, clicks);
  return counted == clicks ? 0 : 1;
}

}  // namespace
}  // namespace curto

int main(int count, char** words) {
  const std::int64_t links = count == 5 ? curto::parse_integer(words[2]).value_or(0) : 0;
  const std::int64_t millions = count == 5 ? curto::parse_integer(words[4]).value_or(0) : 0;
  if (links < 1 || millions < 1) {
    fmt::print(stderr, "Usage: click_cost FOLDER LINKS zipf|uniform MILLIONS\n");
    return 2;
  }
  curto::log::set_level(curto::log::Level::warning);
  return curto::measure(words[1], {links, std::string_view(words[3]) == "uniform"}, millions * 1'000'000);
}
