#pragma once

#include <memory>
#include <string>

#include "base/time.hpp"
#include "cache/shared_cache.hpp"

namespace curto {

// Every key starts with `prefix`. Errors are those of open_redis, and name the setting `redis`.
// The default timeout is short, since a redirect waits for it before it asks the database.
Result<std::unique_ptr<SharedCache>> open_redis_cache(const std::string& url, const std::string& prefix,
                                                      const Clock& clock, Duration timeout = Duration{100});

}  // namespace curto
