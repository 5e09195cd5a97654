#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/ip_address.hpp"
#include "base/rate_table.hpp"
#include "base/result.hpp"

namespace curto {

// An IPv4 address, or the /64 of an IPv6 one, since one customer has all of that.
std::string network_of(const IpAddress& address);

Error too_many_guesses(Duration wait);

// Limits guesses at secrets on this node, by what is guessed at and by who guesses. Its memory is fixed.
// Any thread may call it, event loops too.
class GuessThrottle {
 public:
  // So many at once, and as many again in each `period`.
  struct Limits {
    unsigned by_subject;
    unsigned by_address;
    Duration period;
  };

  explicit GuessThrottle(Limits limits) : limits_(limits) {}

  // Counts a guess before it is checked, so that parallel ones cannot overshoot, or refuses it as `rate_limited`.
  Status admit(std::string_view subject, const IpAddress& address, Time now);
  // Takes back a guess that was right, or that was never checked.
  void forgive(std::string_view subject, const IpAddress& address);

 private:
  Limits limits_;
  std::mutex mutex_;
  // Made at the first guess, which most nodes never see.
  std::optional<RateTable> table_;
};

}  // namespace curto
