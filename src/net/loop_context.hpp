#pragma once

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
  // Of unfinished heads, and of bodies that are not answered yet.
  std::atomic<std::size_t> held_input_bytes{0};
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

  std::vector<char> input = std::vector<char>(64 * std::size_t{1024});
  std::string output;
  std::vector<http::Header> headers;
  // Sockets that were closed in this turn. Their connections are freed after it, when no event can name them.
  std::vector<const void*> closed;
};

}  // namespace curto::net
