#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace curto {

struct RedisHost {
  std::string name;
  std::uint16_t port = 0;
};

struct RedisUrl {
  // The server, or the Sentinels that know where `master` is.
  std::vector<RedisHost> hosts;
  std::string master;
  std::string user;
  std::string password;
  unsigned database = 0;
  bool tls = false;
};

// Errors name `setting`, and quote no part of the URL.
Result<RedisUrl> parse_redis_url(std::string_view text, const std::string& setting);

}  // namespace curto
