#pragma once

#include <memory>
#include <string>

#include "backends/redis/redis_client.hpp"
#include "store/click_log.hpp"

namespace curto {

// The click log as the stream `key`, which the workers read as one consumer group. The stream has no lifetime and is
// never trimmed: an entry goes when it is acknowledged.
std::unique_ptr<ClickLog> make_redis_click_log(std::unique_ptr<RedisClient> client, std::string key);

}  // namespace curto
