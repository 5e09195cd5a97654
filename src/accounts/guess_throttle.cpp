#include "accounts/guess_throttle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.hpp"

namespace curto {
namespace {

std::uint64_t subject_hash(std::string_view subject) { return table_hash(fmt::format("subject {}", subject)); }
std::uint64_t address_hash(const IpAddress& address) { return table_hash("address " + network_of(address)); }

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

Status GuessThrottle::admit(std::string_view subject, const IpAddress& address, Time now) {
  const std::uint64_t what = subject_hash(subject);
  const std::uint64_t who = address_hash(address);
  const std::scoped_lock lock(mutex_);
  RateTable& table = table_ ? *table_ : table_.emplace(limits_.period);
  const Duration wait = std::max(table.wait(what, limits_.by_subject, now), table.wait(who, limits_.by_address, now));
  if (wait > Duration::zero()) return too_many_guesses(wait);
  table.take(what, limits_.by_subject, now);
  table.take(who, limits_.by_address, now);
  return {};
}

void GuessThrottle::forgive(std::string_view subject, const IpAddress& address) {
  const std::scoped_lock lock(mutex_);
  if (!table_) return;
  table_->give_back(subject_hash(subject), limits_.by_subject);
  table_->give_back(address_hash(address), limits_.by_address);
}

}  // namespace curto
