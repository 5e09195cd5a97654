// How long a Connection waits for its client, and how much memory it may hold meanwhile.
#include <algorithm>

#include "http/problem.hpp"
#include "net/connection.hpp"

namespace curto::net {
namespace {

constexpr std::chrono::seconds kSendTime{30};
constexpr std::chrono::seconds kPatience{3};

constexpr std::size_t kHeldBytesLimit = 32 * std::size_t{1024} * 1024;
// A body is copied several times on its way to the store, so few large ones are let in at once.
constexpr std::size_t kLargeBodyBytes = 2 * std::size_t{1024} * 1024;
constexpr std::size_t kHeldBytesBesideLargeBody = 10 * std::size_t{1024} * 1024;

}  // namespace

// Many slow clients, or many large bodies, must not use up the memory.
void Connection::count_held_bytes() {
  const std::size_t bytes = socket_ ? unread_.size() + body_size_ + unsent_.size() : 0;
  if (bytes == held_bytes_) return;
  const std::size_t before = std::exchange(held_bytes_, bytes);
  const std::size_t total = loop_.server.held_bytes += bytes - before;
  // Others' bytes alone are compared, so that one large answer can always be sent.
  const bool is_large_body = state_ == State::body && body_size_ > kLargeBodyBytes;
  if (bytes < before || total - bytes < (is_large_body ? kHeldBytesBesideLargeBody : kHeldBytesLimit)) return;
  if (!unsent_.empty()) {
    close();
  } else if (state_ == State::head || state_ == State::body) {
    refuse(http::problem(503, "The service is receiving too much at once. Try again shortly."));
  }
}

bool Connection::is_stalled() const {
  if (!socket_) return false;
  if (!unsent_.empty() || state_ == State::body) return loop_.moment >= last_active_ + kPatience;
  return state_ == State::head && !unread_.empty() && loop_.moment >= deadline_ - kHeadTime + kPatience;
}

void Connection::check_deadline() {
  if (!socket_) return;
  // Well before the limit, at which it would be newcomers who are turned away.
  if (is_stalled() && loop_.server.held_bytes > kHeldBytesLimit / 2) return close();
  if (!unsent_.empty()) {
    if (loop_.moment >= last_active_ + kSendTime) close();
  } else if (loop_.moment < deadline_) {
    return;
  } else if (state_ == State::body) {
    refuse(http::problem(408, "The request's body did not arrive within the limit of 60 seconds."));
  } else if (state_ == State::head && !unread_.empty()) {
    refuse(http::problem(408, "The request's head did not arrive within the limit of 10 seconds."));
  } else {
    close();
  }
}

void Connection::drain() {
  const bool between_requests = (state_ == State::head && unread_.empty()) || state_ == State::lingering;
  if (between_requests) deadline_ = std::min(deadline_, loop_.moment + kDrainTime);
}

}  // namespace curto::net
