#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "base/time.hpp"

namespace curto {

// Allows each subject `count` at once, and as many again in each period. A cell holds the time by which what was taken
// is paid off (GCRA).
//
// Its memory is fixed, and no flood can push a count out. Each subject has two cells, which others may share, and is
// refused only when both are spent. Any thread may call it, and it takes no lock: threads that ask at the same instant
// may each get the last one.
class RateTable {
 public:
  explicit RateTable(Duration period);

  // `subject` is a hash that strangers cannot predict. Gives zero for one that may be taken now.
  [[nodiscard]] Duration wait(std::uint64_t subject, std::int64_t count, Time now) const;
  void take(std::uint64_t subject, std::int64_t count, Time now);
  void give_back(std::uint64_t subject, std::int64_t count);

 private:
  std::chrono::nanoseconds period_;
  std::vector<std::atomic<std::chrono::nanoseconds>> paid_at_;
};

}  // namespace curto
