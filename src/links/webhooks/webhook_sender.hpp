#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/periodic.hpp"
#include "net/fetch_client.hpp"
#include "store/webhook_store.hpp"

namespace curto {

// Delivers the outbox, on threads of its own, until it is destroyed. Any number of workers may each run one.
//
// It works in rounds: it leases a webhook, sends a few of its messages at once, records how they went and gives the
// lease back. Rounds do not wait for one another, so a receiver that never answers holds up only itself. If a worker
// dies, its leases run out and the messages are sent again.
class WebhookSender {
 public:
  WebhookSender(Database& primary, FetchPolicy policy, const Clock& clock);
  // Cuts short what is being sent, and leaves it for the next worker at once.
  ~WebhookSender();

 private:
  struct Round;
  using Rounds = std::vector<std::shared_ptr<Round>>;

  Result<bool> step();
  Status record_finished();
  void record(Connection& connection, const Round& round) const;
  Status begin_rounds();
  [[nodiscard]] Rounds lease(Connection& connection, std::span<const webhook_store::Due> due) const;
  void send(const std::shared_ptr<Round>& round, Delivery delivery);

  Database& primary_;
  const Clock& clock_;
  // Used by one thread at a time: the task's, and then the destructor's.
  Rounds running_;

  // Guards what follows, and the outcomes in each round.
  std::mutex mutex_;
  bool stopping_ = false;
  std::optional<FetchClient> client_;
  std::optional<Periodic> task_;
};

}  // namespace curto
