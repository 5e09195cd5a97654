#pragma once

#include <cstdint>

#include "base/time.hpp"

namespace curto {

// Statistics count time in seconds since 1970, which fit 32 bits.
using Second = std::int64_t;
constexpr Second kMinute = 60;
constexpr Second kHour = 60 * kMinute;
constexpr Second kDay = 24 * kHour;
constexpr Second kEndOfTime = 0xFFFF'FFFF / kDay * kDay;

constexpr Second round_down(Second second, Second period) { return second - (second % period); }
constexpr Second round_up(Second second, Second period) { return round_down(second + period - 1, period); }
constexpr Second to_second(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}
constexpr Time from_second(Second second) { return Time{std::chrono::seconds{second}}; }

}  // namespace curto
