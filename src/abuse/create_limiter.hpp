#pragma once

#include <mutex>
#include <unordered_map>

#include "base/result.hpp"
#include "base/token_bucket.hpp"
#include "model/principal.hpp"

namespace curto {

// Limits how many links each key may create in a minute, on this node. Any thread may call it.
class CreateLimiter {
 public:
  // 0 allows any number.
  CreateLimiter(unsigned per_minute, const Clock& clock) : per_minute_(per_minute), clock_(clock) {}

  // Counts one link, or refuses it. Commands are not limited.
  Status admit(const Principal& principal);

 private:
  unsigned per_minute_;
  const Clock& clock_;
  std::mutex mutex_;
  std::unordered_map<std::int64_t, TokenBucket> buckets_;
  Time swept_;
};

}  // namespace curto
