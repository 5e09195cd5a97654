#include "analytics/reports/calendar.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <cstdlib>
#include <filesystem>

namespace curto {
namespace {

std::chrono::sys_seconds instant(Second second) { return std::chrono::sys_seconds{std::chrono::seconds{second}}; }

// cctz would open any path, and it remembers for ever each name that it could not load.
bool is_zone_file(const std::string& name) {
  static const RE2 shape("[A-Z][A-Za-z0-9_+-]{0,31}(/[A-Za-z0-9_+-]{1,32}){0,2}");
  const char* const folder = std::getenv("TZDIR");
  std::error_code ignored;
  return RE2::FullMatch(name, shape) &&
         is_regular_file(std::filesystem::path(folder != nullptr ? folder : "/usr/share/zoneinfo") / name, ignored);
}

}  // namespace

Result<Calendar> Calendar::in_zone(const std::string& name) {
  Calendar calendar;
  if (name == "UTC" || name == "Etc/UTC" || (is_zone_file(name) && cctz::load_time_zone(name, &calendar.zone_)))
    return calendar;
  return invalid("tz", "tz must be the name of a time zone, such as UTC or Europe/Berlin.");
}

Second Calendar::start_of(Interval interval, Second second) const {
  const cctz::civil_second local = cctz::convert(instant(second), zone_);
  if (interval == Interval::day) return cctz::convert(cctz::civil_day(local), zone_).time_since_epoch().count();
  // Not through civil time, in which an hour may come twice.
  return second - local.second() - (interval == Interval::hour ? local.minute() * kMinute : 0);
}

Second Calendar::next_after(Interval interval, Second start) const {
  if (interval != Interval::day) return start_of(interval, start + (interval == Interval::hour ? kHour : kMinute));
  const cctz::civil_day day(cctz::convert(instant(start), zone_));
  return cctz::convert(day + 1, zone_).time_since_epoch().count();
}

std::string Calendar::format(Second second) const {
  const int offset = zone_.lookup(instant(second)).offset;
  std::string text = format_time(from_second(second + offset));
  if (offset == 0) return text;
  text.pop_back();
  return text + fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', std::abs(offset) / kHour,
                            std::abs(offset) / kMinute % 60);
}

}  // namespace curto
