#pragma once

#include <atomic>

#include "base/time.hpp"

namespace curto::testing {

class FakeClock final : public Clock {
 public:
  [[nodiscard]] Time now() const override { return now_; }
  void set(Time time) { now_ = time; }
  void advance(Duration by) { now_ = now() + by; }

 private:
  std::atomic<Time> now_{std::chrono::sys_days{std::chrono::year{2030} / 1 / 1}};
};

}  // namespace curto::testing
