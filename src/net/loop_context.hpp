#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "http/handler.hpp"
#include "net/inbox.hpp"

namespace curto::net {

using Moment = std::chrono::steady_clock::time_point;

// What all of a server's event loops share. A plain redirect on an open connection writes to none of it.
struct ServerContext {
  std::vector<IpRange> trusted_proxies;
  std::size_t connection_limit = 0;
  std::atomic<std::size_t> connections{0};
  // Of unfinished heads, bodies that are not answered yet, and answers that clients have not taken.
  std::atomic<std::size_t> held_bytes{0};
};

// Lent to a connection for one read and its answers.
struct Buffers {
  // Left as it is allocated, so that only the part that is used takes memory. The odd size keeps the starts of
  // neighbouring buffers out of the same set of the CPU's cache.
  std::array<char, 16 * 1024 + 512> input;
  std::string output;
};

// What one event loop's connections share. With the buffers here, an idle connection needs none.
struct LoopContext {
  ServerContext& server;
  std::unique_ptr<http::Handler> handler;
  std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();
  Descriptor epoll;

  // Read once for each turn of the loop.
  Time now;
  Moment moment;
  std::string date_header;
  bool draining = false;

  // For answers that come later than their request.
  std::string output;
  std::vector<http::Header> headers;
  // Sockets that were closed in this turn. Their connections are freed after it, when no event can name them.
  std::vector<const void*> closed;
};

}  // namespace curto::net
