#include "backends/redis/redis_connection.hpp"

#include <fmt/core.h>
#include <hiredis/hiredis.h>
#ifdef CURTO_REDIS_TLS
#include <hiredis/hiredis_ssl.h>
#include <openssl/ssl.h>
#endif

#include <cerrno>

namespace curto {
namespace {

RedisReply copy_reply(const redisReply& reply) {  // NOLINT(misc-no-recursion): hiredis bounds the depth
  using Type = RedisReply::Type;
  switch (reply.type) {
    case REDIS_REPLY_INTEGER:
      return {.type = Type::integer, .integer = reply.integer};
    case REDIS_REPLY_STRING:
    case REDIS_REPLY_STATUS:
      return {.type = Type::text, .text = {reply.str, reply.len}};
    case REDIS_REPLY_ERROR:
      return {.type = Type::error, .text = {reply.str, reply.len}};
    case REDIS_REPLY_ARRAY: {
      RedisReply array{.type = Type::array};
      array.items.reserve(reply.elements);
      for (const redisReply* item : std::span(reply.element, reply.elements)) array.items.push_back(copy_reply(*item));
      return array;
    }
    default:
      return {};
  }
}

#ifdef CURTO_REDIS_TLS
// hiredis's own set-up checks the certificate's chain but not its name, so the session is made here.
bool start_tls(redisContext* context, const std::string& host) {
  static SSL_CTX* const shared = [] {
    SSL_CTX* made = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_default_verify_paths(made);
    SSL_CTX_set_verify(made, SSL_VERIFY_PEER, nullptr);
    return made;
  }();
  SSL* const session = SSL_new(shared);
  SSL_set_tlsext_host_name(session, host.c_str());
  if (SSL_set1_host(session, host.c_str()) == 1 && redisInitiateSSL(context, session) == REDIS_OK) return true;
  SSL_free(session);
  return false;
}
#else
bool start_tls(redisContext* /*context*/, const std::string& /*host*/) { return false; }
#endif

}  // namespace

void RedisConnection::Close::operator()(redisContext* context) const { redisFree(context); }

Result<std::unique_ptr<RedisConnection>> RedisConnection::open(const RedisHost& host, bool tls, Duration timeout) {
  const timeval limit{.tv_sec = timeout.count() / 1000, .tv_usec = timeout.count() % 1000 * 1000};
  auto connection = std::make_unique<RedisConnection>();
  connection->address_ = fmt::format("{}, port {}", host.name, host.port);
  redisContext* const context = redisConnectWithTimeout(host.name.c_str(), host.port, limit);
  if (context == nullptr) throw std::bad_alloc();
  connection->context_.reset(context);
  if (context->err != 0 || redisSetTimeout(context, limit) != REDIS_OK) return connection->failure();
  if (tls && !start_tls(context, host.name)) {
    Error error = connection->failure();
    if (error.cause.find("certificate") != std::string::npos) error.kind = ErrorKind::invalid;
    return error;
  }
  return connection;
}

Result<std::vector<RedisReply>> RedisConnection::exchange(std::span<const RedisCommand> commands) {
  std::vector<const char*> words;
  std::vector<std::size_t> lengths;
  for (const RedisCommand& command : commands) {
    words.clear();
    lengths.clear();
    for (const std::string& word : command) {
      words.push_back(word.data());
      lengths.push_back(word.size());
    }
    const int count = static_cast<int>(words.size());
    if (redisAppendCommandArgv(context_.get(), count, words.data(), lengths.data()) != REDIS_OK) return failure();
  }
  std::vector<RedisReply> replies;
  replies.reserve(commands.size());
  while (replies.size() < commands.size()) {
    void* raw = nullptr;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK) return failure();
    const std::unique_ptr<void, decltype(&freeReplyObject)> free_at_end(raw, freeReplyObject);
    replies.push_back(copy_reply(*static_cast<const redisReply*>(raw)));
  }
  return replies;
}

int RedisConnection::socket() const { return context_->fd; }

bool RedisConnection::reusable() const { return context_->err == 0; }

Error RedisConnection::failure() const {
  const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
  return unavailable({}, fmt::format("{}: {}", address_, timed_out ? "no answer in time" : context_->errstr));
}

}  // namespace curto
