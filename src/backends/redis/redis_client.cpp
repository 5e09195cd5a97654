#include "backends/redis/redis_client.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <iterator>

#include "backends/connection_pool.hpp"
#include "backends/redis/redis_connection.hpp"
#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using Opened = Result<std::unique_ptr<RedisConnection>>;

constexpr int kFirstTries = 5;
constexpr std::string_view kCannotUse = "The service cannot use Redis. Try again shortly.";

bool is_error(const RedisReply& reply) { return reply.type == RedisReply::Type::error; }

// Whether the server itself is unfit for now, as opposed to rejecting one command.
bool is_unfit(const RedisReply& reply) {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"LOADING ", "READONLY ", "MASTERDOWN ", "BUSY ", "ERR max "});
  return is_error(reply) && std::ranges::any_of(kSigns, [&](auto sign) { return reply.text.starts_with(sign); });
}

// One step of a greeting, which the server must accept.
Result<RedisReply> insist(RedisConnection& connection, const RedisCommand& command) {
  auto replies = connection.exchange({&command, 1});
  if (!replies) return replies.error();
  RedisReply& reply = replies->front();
  if (!is_error(reply)) return std::move(reply);
  // A server that has no AUTH would quote the password back.
  const bool may_quote = command.front() == "AUTH" && !is_unfit(reply);
  return Error{.kind = is_unfit(reply) ? ErrorKind::unavailable : ErrorKind::invalid,
               .cause = may_quote ? "it does not accept this user and password" : reply.text};
}

class PooledRedisClient final : public RedisClient {
 public:
  PooledRedisClient(RedisOptions options, RedisUrl url, const Clock& clock)
      : options_(std::move(options)),
        url_(std::move(url)),
        pool_(fmt::format("Redis (`{}`)", options_.setting), options_.connections, options_.timeout, clock,
              [this] { return connect(); }) {}

  Status connect_first() {
    Opened connection = connect();
    // The timeout may be very short, and one slow moment should not stop a start.
    for (int tries = 1; tries < kFirstTries && !connection && connection.error().kind != ErrorKind::invalid; ++tries) {
      connection = connect();
    }
    if (!connection) return connection.error();
    pool_.adopt(std::move(*connection));
    return {};
  }

  Result<std::vector<RedisReply>> pipeline(std::span<const RedisCommand> commands) override {
    const auto loan = pool_.borrow();
    if (!loan) return loan.error();
    auto replies = (*loan)->exchange(commands);
    std::string cause;
    if (!replies) {
      cause = replies.error().cause;
    } else if (const auto unfit = std::ranges::find_if(*replies, is_unfit); unfit != replies->end()) {
      cause = unfit->text;
    } else {
      loan->server_answered();
      return replies;
    }
    loan->server_failed(cause);
    return unavailable(std::string(kCannotUse), cause);
  }

 private:
  Opened connect() {
    Opened connection = url_.master.empty() ? greet(url_.hosts.front()) : find_master();
    if (connection) return connection;
    Error error = connection.error();
    error.field = options_.setting;
    error.message = error.kind == ErrorKind::invalid
                        ? fmt::format("Redis refused the connection that `{}` describes.", options_.setting)
                        : fmt::format("Cannot reach the Redis server that `{}` names.", options_.setting);
    return error;
  }

  [[nodiscard]] RedisCommand auth() const {
    return url_.user.empty() ? RedisCommand{"AUTH", url_.password} : RedisCommand{"AUTH", url_.user, url_.password};
  }

  [[nodiscard]] Opened greet(const RedisHost& host) const {
    Opened connection = RedisConnection::open(host, url_.tls, options_.timeout);
    if (!connection) return connection;
    std::vector<RedisCommand> steps;
    if (!url_.password.empty()) steps.push_back(auth());
    if (url_.database != 0) steps.push_back({"SELECT", std::to_string(url_.database)});
    steps.push_back({url_.master.empty() ? "PING" : "ROLE"});
    for (const RedisCommand& step : steps) {
      const Result<RedisReply> reply = insist(**connection, step);
      if (!reply) return reply.error();
      if (step.front() == "ROLE" && (reply->items.empty() || reply->items.front().text != "master")) {
        return unavailable({}, "the server that Sentinel names is not the master yet");
      }
    }
    return connection;
  }

  [[nodiscard]] Result<RedisHost> ask_sentinel(const RedisHost& sentinel) const {
    const Opened connection = RedisConnection::open(sentinel, url_.tls, options_.timeout);
    if (!connection) return connection.error();
    const RedisCommand question{"SENTINEL", "get-master-addr-by-name", url_.master};
    Result<RedisReply> reply = insist(**connection, question);
    if (!reply && reply.error().cause.starts_with("NOAUTH") && !url_.password.empty()) {
      reply = insist(**connection, auth());
      if (reply) reply = insist(**connection, question);
    }
    if (!reply) return reply.error();
    if (reply->items.size() != 2) return Error{.kind = ErrorKind::invalid, .cause = "Sentinel knows no such master"};
    return RedisHost{reply->items[0].text, parse_integer<std::uint16_t>(reply->items[1].text).value_or(0)};
  }

  // Begins with the Sentinel that last gave a good answer.
  Opened find_master() {
    const std::size_t first = last_sentinel_;
    Error last_error{.kind = ErrorKind::invalid};
    for (std::size_t i = 0; i < url_.hosts.size(); ++i) {
      const std::size_t sentinel = (first + i) % url_.hosts.size();
      const Result<RedisHost> master = ask_sentinel(url_.hosts[sentinel]);
      Opened connection = master ? greet(*master) : master.error();
      if (connection) {
        last_sentinel_ = sentinel;
        return connection;
      }
      if (i == 0 || last_error.kind != ErrorKind::invalid) last_error = connection.error();
    }
    return last_error;
  }

  RedisOptions options_;
  RedisUrl url_;
  std::atomic<std::size_t> last_sentinel_{0};
  ConnectionPool<RedisConnection> pool_;
};

}  // namespace

RedisScript::RedisScript(std::string lua) : source(std::move(lua)) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(source.data()), source.size(),
       reinterpret_cast<unsigned char*>(digest.data()));
  sha1 = to_hex(digest);
}

Result<RedisReply> RedisClient::call(const RedisCommand& command) {
  auto replies = pipeline({&command, 1});
  if (!replies) return replies.error();
  if (is_error(replies->front())) return unavailable(std::string(kCannotUse), replies->front().text);
  return std::move(replies->front());
}

Result<RedisReply> RedisClient::run(const RedisScript& script, std::vector<std::string> keys,
                                    std::vector<std::string> arguments) {
  RedisCommand command{"EVALSHA", script.sha1, std::to_string(keys.size())};
  std::ranges::move(keys, std::back_inserter(command));
  std::ranges::move(arguments, std::back_inserter(command));
  Result<RedisReply> reply = call(command);
  if (reply || !reply.error().cause.starts_with("NOSCRIPT")) return reply;
  command[0] = "EVAL";
  command[1] = script.source;
  return call(command);
}

Result<std::unique_ptr<RedisClient>> open_redis(const RedisOptions& options, const Clock& clock) {
  Result<RedisUrl> url = parse_redis_url(options.url, options.setting);
  if (!url) return url.error();
  if (url->tls && !kHasRedisTls) {
    return invalid(options.setting,
                   fmt::format("`{}` asks for TLS, but this curto was built with a hiredis that has none. Build it "
                               "with hiredis 1.0 or later, or reach Redis through a TLS tunnel with redis://.",
                               options.setting));
  }
  // hiredis writes to its sockets without MSG_NOSIGNAL.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  auto client = std::make_unique<PooledRedisClient>(options, std::move(*url), clock);
  if (const Status connected = client->connect_first(); !connected) {
    if (!options.may_be_down || connected.error().kind != ErrorKind::unavailable) return connected.error();
    log::warning("{}", connected.error().describe());
  }
  return std::unique_ptr<RedisClient>(std::move(client));
}

}  // namespace curto
