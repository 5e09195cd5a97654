#include "abuse/create_limiter.hpp"

#include <fmt/core.h>

namespace curto {

Status CreateLimiter::admit(const Principal& principal) {
  if (per_minute_ == 0 || !principal.key) return {};
  constexpr auto kPeriod = std::chrono::minutes(1);
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.now();
  if (now - swept_ >= kPeriod) {
    swept_ = now;
    for (auto bucket = buckets_.begin(); bucket != buckets_.end();) {
      bucket = bucket->second.is_full(now) ? buckets_.erase(bucket) : std::next(bucket);
    }
  }
  TokenBucket& bucket = buckets_.try_emplace(*principal.key, per_minute_, kPeriod).first->second;
  if (bucket.take(now)) return {};
  return Error{.kind = ErrorKind::rate_limited,
               .message = fmt::format("This key has reached its limit of {} new links a minute "
                                      "(the setting limits.create_per_minute).",
                                      per_minute_),
               .retry_after = std::chrono::ceil<std::chrono::seconds>(bucket.time_to_next())};
}

}  // namespace curto
