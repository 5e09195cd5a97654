// Gives the links of a stopped install a year of clicks, through the real rollup, for bench/clicks.py.
// Usage: seed_clicks DATA CLICKS. Prints one JSON object.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "analytics/rollup/log_reader.hpp"
#include "analytics/rollup/upkeep.hpp"
#include "analytics/runs/visitor_sketch.hpp"
#include "app/analytics_stores.hpp"
#include "backends/sqlite/sqlite_database.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr Retention kRetention{days{30}, days{2}, days{365}, days{5 * 365}};
constexpr Duration kYear = days{364};
constexpr ByDimension<std::size_t> kNameCounts{150, 4, 40, 12, 500};

template <typename T>
T must(Result<T> result) {  // NOLINT(performance-unnecessary-value-param): moved from, but for a Status
  if (!result) throw std::runtime_error(result.error().describe());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

struct SetClock final : Clock {
  Time time;
  [[nodiscard]] Time now() const override { return time; }
};

struct MemoryLog final : ClickLog {
  std::vector<std::string> waiting;
  Status append(std::span<const std::string> batches) override {
    waiting.insert(waiting.end(), batches.begin(), batches.end());
    return {};
  }
  Result<std::vector<std::string>> take(std::size_t /*bytes*/) override { return std::exchange(waiting, {}); }
  Status acknowledge() override { return {}; }
};

// Links and names are picked by Zipf's law, and one visitor makes four clicks.
class Traffic {
 public:
  Traffic(const std::filesystem::path& data, std::int64_t clicks) : visitors_(clicks / 4) {
    must(must(open_sqlite(data / "links.db", Durability::full))->read([&](Connection& connection) {
      connection.query("SELECT id, workspace_id, code FROM links ORDER BY code", {}, [&](const Row& row) {
        if (links_.empty()) busiest_ = row.text(2);
        links_.push_back(row.integer(0));
        workspace_ = static_cast<std::uint32_t>(row.integer(1));
      });
    }));
    for (std::size_t i = 0; i < kPicks; ++i) {
      ByDimension<NameId>& names = names_.emplace_back();
      for (const Dimension dimension : kDimensions) names[dimension] = 1 + zipf(kNameCounts[dimension]);
    }
  }

  std::string make_batch(Time from, Duration length, std::int64_t clicks) {
    BatchWriter batch;
    for (const Dimension dimension : kDimensions) {
      for (std::size_t i = 0; i < kNameCounts[dimension]; ++i) batch.name(dimension, fmt::format("name{}.example", i));
    }
    for (std::int64_t i = 0; i < clicks; ++i) {
      const Traits traits{visitor_mark(scramble(random_() % visitors_)), random_() % 20 == 0, 0,
                          names_[random_() % kPicks]};
      const auto second = static_cast<std::uint32_t>(to_second(from + (length * i / clicks)));
      batch.add({links_[zipf(links_.size())], workspace_, kDefaultDomain, second, traits});
    }
    return batch.finish({1, ++batches_});
  }

  [[nodiscard]] const std::string& busiest() const { return busiest_; }

 private:
  static constexpr std::size_t kPicks = 1 << 16;

  static std::uint64_t scramble(std::uint64_t number) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&number), sizeof number});
  }

  std::size_t zipf(std::size_t count) {
    const double unit = static_cast<double>(random_() >> 11U) * 0x1p-53;
    return static_cast<std::size_t>(std::pow(static_cast<double>(count) + 1, unit)) - 1;
  }

  std::mt19937_64 random_{1};
  std::int64_t visitors_;
  std::vector<LinkId> links_;
  std::string busiest_;
  std::uint32_t workspace_ = 0;
  std::vector<ByDimension<NameId>> names_;
  std::int64_t batches_ = 0;
};

// Long steps make it quick. The last are as short as a server's, to leave as many runs as a server would.
Duration step_for(Duration left) {
  return left > days{2} ? Duration{8h} : left > 8min ? std::min<Duration>(5min, left - 8min) : 1s;
}

void seed(const std::filesystem::path& data, std::int64_t clicks) {
  Traffic traffic(data, clicks);
  SetClock clock;
  const StatisticsStore store = must(open_statistics_store({.data = data}, clock));
  MemoryLog log;
  LogReader reader(log, store.runs(), *store.database, kRetention);
  const Time end = system_clock().now();
  std::int64_t sent = 0;
  for (clock.time = end - kYear; clock.time < end;) {
    const Duration step = step_for(end - clock.time);
    const std::int64_t due = clicks * (clock.time + step - (end - kYear)).count() / kYear.count();
    must(log.append(std::array{traffic.make_batch(clock.time, step, due - std::exchange(sent, due))}));
    clock.time += step;
    must(reader.step());
    must(prune(*store.ledger, kRetention));
    while (must(merge_next(store.runs(), kGrains, kRetention))) continue;
    must(erase_unused_pages(store.runs()));
  }

  // The disk that the raw clicks take, with their tables' and indexes' own, and the clicks that it holds.
  const std::int64_t raw_bytes = *must(store.database->fetch([](Connection& connection) {
    return connection.query_integer("SELECT SUM(pgsize) FROM dbstat WHERE name LIKE '%click_raw_%' AND aggregate = 1");
  }));
  const Duration raw_time = end - from_second(kRetention.horizon(Grain::raw, end));
  fmt::print(R"({{"busiest": "{}", "raw_bytes": {}, "raw_clicks": {}}})"
             "\n",
             traffic.busiest(), raw_bytes, clicks * raw_time.count() / kYear.count());
}

}  // namespace
}  // namespace curto

int main(int count, char** words) {
  const auto clicks = count == 3 ? curto::parse_integer(words[2]) : std::nullopt;
  if (clicks.value_or(0) < 1000 || clicks > 200'000'000) {
    fmt::print(stderr, "Usage: seed_clicks DATA CLICKS, with 1,000 to 200,000,000 clicks\n");
    return 2;
  }
  curto::log::set_level(curto::log::Level::warning);
  curto::seed(words[1], *clicks);
}
