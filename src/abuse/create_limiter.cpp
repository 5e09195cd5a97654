#include "abuse/create_limiter.hpp"

#include <fmt/core.h>

namespace curto {
namespace {

constexpr auto kPeriod = std::chrono::minutes(1);

}  // namespace

Status CreateLimiter::admit(const Principal& principal, const Quotas& quotas) {
  if (per_minute_ == 0 || principal.is_command()) return {};
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.now();
  if (now - swept_ >= kPeriod) {
    swept_ = now;
    for (auto bucket = buckets_.begin(); bucket != buckets_.end();) {
      bucket = bucket->second.is_full(now) ? buckets_.erase(bucket) : std::next(bucket);
    }
  }
  Status admitted = principal.user ? take(Counted::user, *principal.user, per_minute_, now)
                                   : take(Counted::key, principal.key.value_or(0), per_minute_, now);
  if (!admitted || !quotas.creates_per_minute) return admitted;
  return take(Counted::workspace, principal.workspace, *quotas.creates_per_minute, now);
}

Status CreateLimiter::take(Counted kind, std::int64_t id, std::int64_t per_minute, Time now) {
  TokenBucket& bucket = buckets_.try_emplace({kind, id, per_minute}, per_minute, kPeriod).first->second;
  if (bucket.take(now)) return {};
  const bool workspace = kind == Counted::workspace;
  return Error{
      .kind = ErrorKind::rate_limited,
      .message = fmt::format("This {} has reached its limit of {} new links a minute ({}).",
                             workspace ? "workspace" : "account", per_minute,
                             workspace ? "its quota creates_per_minute" : "the setting limits.create_per_minute"),
      .retry_after = per_minute == 0 ? kPeriod : std::chrono::ceil<std::chrono::seconds>(bucket.time_to_next())};
}

}  // namespace curto
