#pragma once

#include <map>
#include <mutex>

#include "base/result.hpp"
#include "base/token_bucket.hpp"
#include "model/principal.hpp"
#include "model/workspace_policy.hpp"

namespace curto {

// Limits how many links are made in a minute on this node: by each account, which is a user or else a key, and by each
// workspace. Any thread may call it.
class CreateLimiter {
 public:
  // 0 allows any number.
  CreateLimiter(unsigned per_minute, const Clock& clock) : per_minute_(per_minute), clock_(clock) {}

  // Counts one link, or refuses it. Commands are not limited.
  Status admit(const Principal& principal, const Quotas& quotas);

 private:
  enum class Counted : std::uint8_t { user, key, workspace };

  Status take(Counted kind, std::int64_t id, std::int64_t per_minute, Time now);

  unsigned per_minute_;
  const Clock& clock_;
  std::mutex mutex_;
  // The rate is part of the key, so that a new one holds at once.
  std::map<std::tuple<Counted, std::int64_t, std::int64_t>, TokenBucket> buckets_;
  Time swept_;
};

}  // namespace curto
