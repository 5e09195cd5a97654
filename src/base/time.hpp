#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace curto {

using Duration = std::chrono::milliseconds;
// An instant. Stores keep it as milliseconds since 1970.
using Time = std::chrono::sys_time<Duration>;

constexpr std::int64_t to_millis(Time time) { return time.time_since_epoch().count(); }
constexpr Time from_millis(std::int64_t millis) { return Time{Duration{millis}}; }

// Services take a Clock so that tests can move time. Any thread may call it.
class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Time now() const = 0;
};

const Clock& system_clock();

// RFC 3339, with an offset. `field` names the input in the error.
Result<Time> parse_time(std::string_view text, std::string_view field);
// RFC 3339 in UTC; milliseconds appear only where there are some.
std::string format_time(Time time);

}  // namespace curto
