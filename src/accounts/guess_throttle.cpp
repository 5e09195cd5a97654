#include "accounts/guess_throttle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"

namespace curto {
namespace {

constexpr std::size_t kSlots = 16384;

}  // namespace

std::string network_of(const IpAddress& address) {
  return {address.bytes.begin(), address.bytes.begin() + (address.is_v4() ? 16 : 8)};
}

Error too_many_guesses(Duration wait) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(wait);
  return {.kind = ErrorKind::rate_limited,
          .message = fmt::format("There were too many tries. Try again in {} seconds.", seconds.count()),
          .retry_after = seconds};
}

GuessThrottle::GuessThrottle(Limits limits)
    : period_(limits.period), subjects_{period_ / limits.by_subject, {}}, addresses_{period_ / limits.by_address, {}} {}

Time& GuessThrottle::Allowances::slot(std::string_view name) {
  paid_at.resize(kSlots);
  return paid_at[table_hash(name) % kSlots];
}

Status GuessThrottle::admit(std::string_view subject, const IpAddress& address, Time now) {
  const std::scoped_lock lock(mutex_);
  Time& of_subject = subjects_.slot(subject);
  Time& of_address = addresses_.slot(network_of(address));
  const Time subject_paid = std::max(of_subject, now) + subjects_.cost;
  const Time address_paid = std::max(of_address, now) + addresses_.cost;
  const Duration excess = std::max(subject_paid, address_paid) - (now + period_);
  if (excess > Duration::zero()) return too_many_guesses(excess);
  of_subject = subject_paid;
  of_address = address_paid;
  return {};
}

void GuessThrottle::forgive(std::string_view subject, const IpAddress& address) {
  const std::scoped_lock lock(mutex_);
  subjects_.slot(subject) -= subjects_.cost;
  addresses_.slot(network_of(address)) -= addresses_.cost;
}

}  // namespace curto
