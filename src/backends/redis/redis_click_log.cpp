#include "backends/redis/redis_click_log.hpp"

#include <array>
#include <mutex>

namespace curto {
namespace {

// Entries are reclaimed by their age, not by their holder, so all workers go by one name and none is left behind.
constexpr const char* kGroup = "workers";
constexpr const char* kConsumer = "worker";
constexpr const char* kReclaimAfterMillis = "3000";
// Few, because their size is not known beforehand.
constexpr const char* kEntriesInCall = "8";

Status check_replies(const Result<std::vector<RedisReply>>& replies) {
  if (!replies) return replies.error();
  for (const RedisReply& reply : *replies) {
    if (reply.type == RedisReply::Type::error)
      return unavailable("Redis refused a command of the click log.", reply.text);
  }
  return {};
}

class RedisClickLog final : public ClickLog {
 public:
  RedisClickLog(std::unique_ptr<RedisClient> client, FindStreamKey find_key)
      : client_(std::move(client)), find_key_(std::move(find_key)) {
    std::ignore = learn_key();
  }

  Status append(std::span<const std::string> batches) override {
    if (Status known = learn_key(); !known) return known;
    std::vector<RedisCommand> commands;
    for (const std::string& batch : batches) commands.push_back({"XADD", key_, "*", "batch", batch});
    return check_replies(client_->pipeline(commands));
  }

  Result<std::vector<std::string>> take(std::size_t bytes) override {
    if (const Status known = learn_key(); !known) return known.error();
    Taken taken;
    Status status = take_into(taken, bytes);
    // The group is made when it is found missing, so that it also comes back after Redis has lost its data.
    if (!status && status.error().cause.find("NOGROUP") != std::string::npos) {
      std::ignore = client_->call({"XGROUP", "CREATE", key_, kGroup, "0", "MKSTREAM"});
      status = take_into(taken, bytes);
    }
    if (!status) return status.error();
    ids_.insert(ids_.end(), taken.ids.begin(), taken.ids.end());
    return std::move(taken.batches);
  }

  Status acknowledge() override {
    if (ids_.empty()) return {};
    // In this order, an entry that is left half done is still pending, and is cleared when it is reclaimed.
    std::array<RedisCommand, 2> commands{{{"XDEL", key_}, {"XACK", key_, kGroup}}};
    for (RedisCommand& command : commands) command.insert(command.end(), ids_.begin(), ids_.end());
    ids_.clear();
    return check_replies(client_->pipeline(commands));
  }

 private:
  struct Taken {
    std::vector<std::string> ids;
    std::vector<std::string> batches;
    std::size_t bytes = 0;

    // Each entry is [ID, [field, value]].
    void add(RedisReply& entries) {
      for (RedisReply& entry : entries.items) {
        if (entry.items.size() != 2) continue;
        ids.push_back(std::move(entry.items[0].text));
        if (entry.items[1].items.size() != 2) continue;
        bytes += batches.emplace_back(std::move(entry.items[1].items[1].text)).size();
      }
    }
  };

  Status learn_key() {
    const std::scoped_lock lock(key_mutex_);
    if (!key_.empty()) return {};
    Result<std::string> key = find_key_();
    if (!key) return key.error();
    key_ = std::move(*key);
    return {};
  }

  Status take_into(Taken& taken, std::size_t bytes) {
    for (std::string cursor = "0"; taken.bytes < bytes && cursor != "0-0";) {
      Result<RedisReply> reply =
          client_->call({"XAUTOCLAIM", key_, kGroup, kConsumer, kReclaimAfterMillis, cursor, "COUNT", kEntriesInCall});
      if (!reply) return reply.error();
      cursor = reply->items.at(0).text;
      taken.add(reply->items.at(1));
    }
    while (taken.bytes < bytes && taken.ids.size() < kMostBatchesTaken) {
      Result<RedisReply> reply =
          client_->call({"XREADGROUP", "GROUP", kGroup, kConsumer, "COUNT", kEntriesInCall, "STREAMS", key_, ">"});
      if (!reply) return reply.error();
      if (reply->items.empty()) break;
      taken.add(reply->items.at(0).items.at(1));
    }
    return {};
  }

  std::unique_ptr<RedisClient> client_;
  FindStreamKey find_key_;
  std::mutex key_mutex_;
  std::string key_;
  // Taken, and not yet acknowledged.
  std::vector<std::string> ids_;
};

}  // namespace

std::unique_ptr<ClickLog> make_redis_click_log(std::unique_ptr<RedisClient> client, FindStreamKey find_key) {
  return std::make_unique<RedisClickLog>(std::move(client), std::move(find_key));
}

}  // namespace curto
