#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace curto {

struct RedisReply {
  enum class Type : std::uint8_t { nil, integer, text, array, error };

  Type type = Type::nil;
  std::int64_t integer = 0;
  // A string, a status such as OK, or an error's message.
  std::string text;
  std::vector<RedisReply> items;
};

// A command's name and arguments. Any bytes may be in them.
using RedisCommand = std::vector<std::string>;

// A Lua script. It is sent by its hash, and in full only to a server that does not know it.
struct RedisScript {
  explicit RedisScript(std::string lua);

  std::string source;
  std::string sha1;
};

struct RedisOptions {
  // redis://[[user]:password@]host[:port][/db], the same with rediss:// for TLS, or
  // redis+sentinel://[[user]:password@]host[:port],host[:port]/master[/db].
  std::string url;
  // The setting that messages blame, such as "redis".
  std::string setting;
  // The most that are open at once. They are opened on demand.
  unsigned connections = 1;
  // For making a connection, for each wait for an answer, and for waiting for a free connection.
  // A blocking command, such as XREADGROUP with BLOCK, must block for less.
  Duration timeout{1'000};
  // Open even if the server cannot be reached now. Calls then fail until it can.
  bool may_be_down = false;
};

// Any thread but an event loop may call it; calls block. Every error is `unavailable`, and the command may still have
// run. While the server is down or frozen, a circuit breaker makes calls fail at once.
class RedisClient {
 public:
  virtual ~RedisClient() = default;

  // Sends all in one round trip. A command that the server rejects has a reply of the type `error`, in its place.
  virtual Result<std::vector<RedisReply>> pipeline(std::span<const RedisCommand> commands) = 0;

  // Here a rejected command is an error, whose `cause` is what the server said, such as "BUSYGROUP ...".
  Result<RedisReply> call(const RedisCommand& command);
  Result<RedisReply> run(const RedisScript& script, std::vector<std::string> keys, std::vector<std::string> arguments);
};

// Connects once, to check. An error names the setting and never holds the password. It is `invalid` when trying again
// cannot help (the URL, the password, the database's number), and `unavailable` when it may.
Result<std::unique_ptr<RedisClient>> open_redis(const RedisOptions& options, const Clock& clock);

}  // namespace curto
