#pragma once

#include <sys/epoll.h>

#include <functional>
#include <memory>
#include <unordered_map>

#include "net/connection.hpp"
#include "net/listener.hpp"
#include "net/loop_context.hpp"

namespace curto::net {

// One thread's share of the connections, on epoll: one read and one write for each request.
class EventLoop {
 public:
  // `next_loop` picks the loop that gets each connection that this one accepts.
  EventLoop(ServerContext& server, const Listener& listener, std::unique_ptr<http::Handler> handler, const Clock& clock,
            std::function<EventLoop&()> next_loop);

  // Returns when it has drained.
  void run();

  // These three are for other threads.
  void hand_over(Listener::Accepted accepted);
  // Returns once it holds, so that no connection is then on its way to a loop that is about to end.
  void stop_accepting();
  // Ends the loop when the open requests are answered or their time is up.
  void drain();

 private:
  using Round = std::array<Buffers, 32>;

  void read_clocks();
  void serve(std::span<const epoll_event> events);
  void anticipate(std::span<Connection* const> readers);
  void accept();
  void adopt(Listener::Accepted accepted);
  bool make_room();
  void watch_listener(bool watched);
  void tick();

  LoopContext context_;
  const Listener& listener_;
  const Clock& clock_;
  std::function<EventLoop&()> next_loop_;
  std::unordered_map<const void*, std::shared_ptr<Connection>> connections_;
  std::unique_ptr<Round> round_ = std::make_unique_for_overwrite<Round>();
  bool accepting_ = false;
  bool may_accept_ = true;
  Moment next_tick_;
  Moment next_sweep_;
  Moment give_up_ = Moment::max();
  std::chrono::sys_seconds dated_;
};

}  // namespace curto::net
