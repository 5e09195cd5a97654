#pragma once

#include <mutex>
#include <unordered_map>

#include "base/result.hpp"
#include "base/token_bucket.hpp"
#include "model/ids.hpp"

namespace curto::api {

// Limits, on this node, how often a workspace makes a call that reaches out to another host. Any thread may call it.
class CallLimiter {
 public:
  Status admit(WorkspaceId workspace, Time now) {
    const std::scoped_lock lock(mutex_);
    TokenBucket& bucket = buckets_.try_emplace(workspace, 20, std::chrono::seconds(30)).first->second;
    if (bucket.take(now)) return {};
    return Error{.kind = ErrorKind::rate_limited,
                 .message = "This workspace has reached this call's limit of 20 at once and 40 a minute.",
                 .retry_after = std::chrono::ceil<std::chrono::seconds>(bucket.time_to_next())};
  }

 private:
  std::mutex mutex_;
  std::unordered_map<WorkspaceId, TokenBucket> buckets_;
};

}  // namespace curto::api
