#pragma once

#include <memory>

#include "backends/redis/redis_client.hpp"
#include "backends/redis/redis_url.hpp"

struct redisContext;

namespace curto {

#ifdef CURTO_REDIS_TLS
constexpr bool kHasRedisTls = true;
#else
constexpr bool kHasRedisTls = false;
#endif

// One blocking connection to a server or a Sentinel. Of its errors only the kind and the cause are set.
class RedisConnection {
 public:
  static Result<std::unique_ptr<RedisConnection>> open(const RedisHost& host, bool tls, Duration timeout);

  // Fails only if the connection does. What the server rejects has a reply of the type `error`.
  Result<std::vector<RedisReply>> exchange(std::span<const RedisCommand> commands);

  [[nodiscard]] int socket() const;
  [[nodiscard]] bool reusable() const;

 private:
  struct Close {
    void operator()(redisContext* context) const;
  };

  [[nodiscard]] Error failure() const;

  std::string address_;
  std::unique_ptr<redisContext, Close> context_;
};

}  // namespace curto
