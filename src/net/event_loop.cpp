#include "net/event_loop.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <future>
#include <system_error>

#include "http/problem.hpp"

namespace curto::net {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 100ms;
constexpr auto kSweep = 500ms;
constexpr auto kDrainLimit = 15s;
constexpr int kAcceptsInATurn = 64;

}  // namespace

EventLoop::EventLoop(ServerContext& server, const Listener& listener, std::unique_ptr<http::Handler> handler,
                     const Clock& clock, std::function<EventLoop&()> next_loop)
    : context_{.server = server, .handler = std::move(handler), .epoll = Descriptor(epoll_create1(EPOLL_CLOEXEC))},
      listener_(listener),
      clock_(clock),
      next_loop_(std::move(next_loop)) {
  epoll_event bell{.events = EPOLLIN, .data = {.ptr = context_.inbox.get()}};
  if (epoll_ctl(context_.epoll.get(), EPOLL_CTL_ADD, context_.inbox->descriptor(), &bell) != 0) {
    throw std::system_error(errno, std::generic_category(), "epoll");
  }
}

void EventLoop::run() {
  watch_listener(true);
  std::array<epoll_event, 256> events{};
  while (!context_.draining || (!connections_.empty() && context_.moment < give_up_)) {
    const int count = epoll_wait(context_.epoll.get(), events.data(), events.size(), kTick.count());
    read_clocks();
    context_.handler->begin_turn(context_.moment);
    const std::span ready = std::span(events).first(std::max(count, 0));
    for (std::size_t done = 0; done < ready.size(); done += round_->size()) {
      serve(ready.subspan(done, std::min(round_->size(), ready.size() - done)));
    }
    if (context_.moment >= next_tick_) tick();
    for (const void* closed : context_.closed) connections_.erase(closed);
    context_.closed.clear();
  }
  connections_.clear();
  context_.inbox->close();
  context_.handler.reset();
}

// All the reads, then all the answers, then all the writes: each part then finds its code in the CPU's caches.
void EventLoop::serve(std::span<const epoll_event> events) {
  std::array<Connection*, std::tuple_size_v<Round>> readers{};
  std::size_t count = 0;
  bool has_connections = false;
  bool has_tasks = false;
  for (const epoll_event& event : events) {
    void* const source = event.data.ptr;
    if (source == this) {
      has_connections = true;
    } else if (source == context_.inbox.get()) {
      has_tasks = true;
    } else if (auto* const connection = static_cast<Connection*>(source);
               connection->on_event(event.events, (*round_)[count])) {
      readers[count++] = connection;
    }
  }
  if (count > 1) anticipate(std::span(readers).first(count));
  for (Connection* connection : std::span(readers).first(count)) connection->answer();
  for (Connection* connection : std::span(readers).first(count)) connection->advance();
  if (has_tasks) context_.inbox->run_tasks();
  context_.handler->flushed();
  if (has_connections) accept();
}

void EventLoop::anticipate(std::span<Connection* const> readers) {
  std::array<std::string_view, std::tuple_size_v<Round>> paths;
  std::size_t count = 0;
  for (const Connection* connection : readers) {
    if (const std::string_view path = connection->likely_path(); !path.empty()) paths[count++] = path;
  }
  context_.handler->anticipate(std::span(paths).first(count));
}

void EventLoop::hand_over(Listener::Accepted accepted) {
  context_.inbox->post(
      [this, moved = std::make_shared<Listener::Accepted>(std::move(accepted))] { adopt(std::move(*moved)); });
}

void EventLoop::stop_accepting() {
  const auto stopped = std::make_shared<std::promise<void>>();
  const std::future<void> holds = stopped->get_future();
  context_.inbox->post([this, stopped] {
    may_accept_ = false;
    watch_listener(false);
    stopped->set_value();
  });
  holds.wait();
}

void EventLoop::drain() {
  context_.inbox->post([this] {
    context_.draining = true;
    give_up_ = context_.moment + kDrainLimit;
    for (const auto& [address, connection] : connections_) connection->drain();
  });
}

void EventLoop::read_clocks() {
  context_.moment = std::chrono::steady_clock::now();
  context_.now = clock_.now();
  if (const auto second = std::chrono::floor<std::chrono::seconds>(context_.now); second != dated_) {
    dated_ = second;
    context_.date_header =
        fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} GMT\r\n", fmt::gmtime(second.time_since_epoch().count()));
  }
}

void EventLoop::accept() {
  for (int i = 0; i < kAcceptsInATurn && accepting_; ++i) {
    Listener::Accepted accepted = listener_.accept();
    if (!accepted.socket) {
      if (errno == EAGAIN || errno == ECONNABORTED) return;
      // Out of descriptors, the listener stays readable and would spin the loop. A tick watches it again.
      if ((errno != EMFILE && errno != ENFILE) || !make_room()) watch_listener(false);
      return;
    }
    EventLoop& owner = next_loop_();
    if (&owner == this) {
      adopt(std::move(accepted));
    } else {
      owner.hand_over(std::move(accepted));
    }
  }
}

void EventLoop::adopt(Listener::Accepted accepted) {
  const bool admitted = context_.server.connections < context_.server.connection_limit || make_room();
  ++context_.server.connections;
  auto connection = std::make_shared<Connection>(context_, std::move(accepted.socket), accepted.peer);
  connections_.emplace(connection.get(), connection);
  if (!admitted) connection->refuse(http::problem(503, "The service has too many connections. Try again shortly."));
}

// Closes the connections that have been idle or stalled longest, so that holding many open locks nobody out. It takes a
// sixteenth of them at once, which spreads the cost of the search.
bool EventLoop::make_room() {
  std::vector<Connection*> idle;
  for (const auto& [address, connection] : connections_) {
    if (connection->is_idle() || connection->is_stalled()) idle.push_back(connection.get());
  }
  if (idle.empty()) return false;
  const auto last = idle.begin() + std::ssize(idle) / 16;
  std::ranges::nth_element(idle, last, {}, &Connection::last_active);
  std::for_each(idle.begin(), last + 1, std::mem_fn(&Connection::close));
  return true;
}

void EventLoop::watch_listener(bool watched) {
  if (std::exchange(accepting_, watched) == watched) return;
  epoll_event wanted{.events = EPOLLIN | EPOLLEXCLUSIVE, .data = {.ptr = this}};
  epoll_ctl(context_.epoll.get(), watched ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, listener_.descriptor(), &wanted);
}

void EventLoop::tick() {
  next_tick_ = context_.moment + kTick;
  context_.handler->tick(context_.now);
  watch_listener(may_accept_);
  if (context_.moment < next_sweep_ && !context_.draining) return;
  next_sweep_ = context_.moment + kSweep;
  for (const auto& [address, connection] : connections_) connection->check_deadline();
}

}  // namespace curto::net
