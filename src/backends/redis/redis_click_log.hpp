#pragma once

#include <functional>
#include <memory>
#include <string>

#include "backends/redis/redis_client.hpp"
#include "store/click_log.hpp"

namespace curto {

using FindStreamKey = std::function<Result<std::string>()>;

// The click log as a stream, which the workers read as one consumer group. The stream has no lifetime and is never
// trimmed: an entry goes when it is acknowledged. `find_key` is asked at once, and then until it has answered.
std::unique_ptr<ClickLog> make_redis_click_log(std::unique_ptr<RedisClient> client, FindStreamKey find_key);

}  // namespace curto
