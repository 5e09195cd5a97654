#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/ip_address.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace curto {

// An IPv4 address, or the /64 of an IPv6 one, since one customer has all of that.
std::string network_of(const IpAddress& address);

Error too_many_guesses(Duration wait);

// Limits guesses at secrets on this node, by what is guessed at and by who guesses. Its memory is fixed: those whose
// keyed hashes collide share an allowance, so no flood can push a count out. Any thread may call it, event loops too.
class GuessThrottle {
 public:
  // So many at once, and as many again in each `period`.
  struct Limits {
    unsigned by_subject;
    unsigned by_address;
    Duration period;
  };

  explicit GuessThrottle(Limits limits);

  // Counts a guess before it is checked, so that parallel ones cannot overshoot, or refuses it as `rate_limited`.
  Status admit(std::string_view subject, const IpAddress& address, Time now);
  // Takes back a guess that was right, or that was never checked.
  void forgive(std::string_view subject, const IpAddress& address);

 private:
  struct Allowances {
    Duration cost;
    // When each slot has paid off its guesses.
    std::vector<Time> paid_at;

    Time& slot(std::string_view name);
  };

  Duration period_;
  std::mutex mutex_;
  Allowances subjects_;
  Allowances addresses_;
};

}  // namespace curto
