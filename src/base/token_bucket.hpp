#pragma once

#include <algorithm>
#include <cmath>

#include "base/time.hpp"

namespace curto {

// Allows `capacity` at once, and the same again in each `period`. For one thread at a time.
class TokenBucket {
 public:
  TokenBucket(double capacity, Duration period)
      : capacity_(capacity), per_millisecond_(capacity / static_cast<double>(period.count())), tokens_(capacity) {}

  [[nodiscard]] bool take(Time now) {
    refill(now);
    if (tokens_ < 1) return false;
    tokens_ -= 1;
    return true;
  }

  // After take() has failed.
  [[nodiscard]] Duration time_to_next() const {
    return Duration(std::lround(std::ceil((1 - tokens_) / per_millisecond_)));
  }

  [[nodiscard]] bool is_full(Time now) {
    refill(now);
    return tokens_ >= capacity_;
  }

 private:
  void refill(Time now) {
    const Duration elapsed = std::max(Duration::zero(), now - refilled_);
    tokens_ = std::min(capacity_, tokens_ + static_cast<double>(elapsed.count()) * per_millisecond_);
    refilled_ = now;
  }

  double capacity_;
  double per_millisecond_;
  double tokens_;
  Time refilled_;
};

}  // namespace curto
