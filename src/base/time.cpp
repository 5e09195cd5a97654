#include "base/time.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>
#include <re2/re2.h>

namespace curto {
namespace {

class SystemClock final : public Clock {
 public:
  [[nodiscard]] Time now() const override { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }
};

// Four-digit years, as RFC 3339 can write them.
constexpr Time kEarliest = std::chrono::sys_days{std::chrono::year{1} / 1 / 1};
constexpr Time kLatest = std::chrono::sys_days{std::chrono::year{10000} / 1 / 1};

}  // namespace

const Clock& system_clock() {
  static const SystemClock clock;
  return clock;
}

Result<Time> parse_time(std::string_view text, std::string_view field) {
  // cctz alone would also take padding, short fields and "infinite-future".
  static const RE2 shape(R"((\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:\.(\d+))?([Zz]|[+-]\d\d:\d\d)?)");
  const auto refuse = [&](std::string_view why) {
    return invalid(std::string(field), fmt::format("{} {}", field, why));
  };
  std::string date;
  std::string clock;
  std::string fraction;
  std::string offset;
  if (!RE2::FullMatch({text.data(), text.size()}, shape, &date, &clock, &fraction, &offset)) {
    return refuse("must be an RFC 3339 time, such as 2040-06-01T12:00:00Z.");
  }
  if (offset.empty()) return refuse("needs a time zone offset: end it with Z or an offset such as +03:00.");
  if (offset == "z") offset = "Z";
  std::chrono::sys_seconds seconds;
  if (!cctz::parse("%Y-%m-%d %H:%M:%S%Ez", date + " " + clock + offset, cctz::utc_time_zone(), &seconds) ||
      seconds < kEarliest || seconds >= kLatest) {
    return refuse("is not a date and time that exists.");
  }
  fraction.resize(3, '0');
  return Time{seconds + Duration{std::stoi(fraction)}};
}

std::string format_time(Time time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  std::string text =
      fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                  clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
  if (clock.subseconds() == Duration::zero()) text.erase(text.size() - 5, 4);
  return text;
}

}  // namespace curto
