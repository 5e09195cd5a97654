#include "net/connection.hpp"

#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/log.hpp"
#include "http/client_address.hpp"
#include "http/problem.hpp"
#include "net/deferred_call.hpp"
#include "net/socket_calls.hpp"

namespace curto::net {
namespace {

using Progress = RequestParser::Progress;

// A smaller read of a body is no progress.
constexpr long kTrickleBytes = 512;
constexpr std::size_t kBodyPieceBytes = std::size_t{1024} * 1024;
constexpr std::size_t kAnticipatedPathBytes = 64;
// Edge-triggered, which spares the kernel a second look at each socket that was read.
constexpr std::uint32_t kInput = EPOLLIN | EPOLLRDHUP | EPOLLPRI | EPOLLET;

}  // namespace

Connection::Connection(LoopContext& loop, Descriptor socket, const IpAddress& peer)
    : loop_(loop),
      socket_(std::move(socket)),
      from_trusted_proxy_(http::is_trusted(peer, loop.server.trusted_proxies)),
      peer_(peer),
      last_active_(loop.moment),
      deadline_(loop.moment + kHeadTime) {
  watch(kInput);
}

bool Connection::on_event(std::uint32_t events, Buffers& buffers) {
  if (!socket_) return false;
  if (!unsent_.empty()) {
    advance();
  } else if (state_ == State::head || state_ == State::body || state_ == State::lingering) {
    return receive(events, buffers);
  } else if ((events & (EPOLLERR | EPOLLHUP)) != 0) {
    close();
  } else {
    // Left until now, because most clients send nothing while they wait, and that saves two system calls.
    watch(0);
  }
  return false;
}

bool Connection::receive(std::uint32_t events, Buffers& buffers) {
  const long size = receive_bytes(socket_, buffers.input);
  // No further event would tell of what this read has left, or of an end behind it.
  if (size > 0 && (size == std::ssize(buffers.input) || events != EPOLLIN)) watch(kInput, /*anew=*/true);
  if (size < 0 && would_block()) return false;
  if (size == 0 && state_ != State::lingering && (state_ == State::body || !input_.empty())) {
    refuse(http::problem(400, "The request ended before it was complete."));
  } else if (size <= 0) {
    close();
  }
  if (size <= 0 || state_ == State::lingering || !socket_) return false;
  if (state_ == State::body && size >= kTrickleBytes) last_active_ = loop_.moment;

  const std::string_view fresh(buffers.input.data(), size);
  input_ = unread_.empty() ? fresh : std::string_view(unread_.append(fresh));
  output_ = &buffers.output;
  return true;
}

std::string_view Connection::likely_path() const {
  if (state_ != State::head || !input_.starts_with("GET /")) return {};
  const std::string_view start = input_.substr(4, kAnticipatedPathBytes);
  return {start.begin(), std::ranges::find_if(start, [](char c) { return c == ' ' || c == '?'; })};
}

bool Connection::answer() {
  while (unsent_.empty() && output_->size() < kOutputBatchBytes) {
    const bool taken = state_ == State::head ? !input_.empty() && take_head() : state_ == State::body && take_body();
    if (!taken) return false;
  }
  return true;
}

void Connection::advance() {
  for (bool more = true; more; more = more && socket_ && unsent_.empty()) {
    more = answer();
    flush();
  }
  output_ = &loop_.output;
  if (!socket_) return;
  keep_input();
  if (!unsent_.empty()) {
    watch(EPOLLOUT);
    return count_held_bytes();
  }

  if (state_ == State::streaming) ask_for_piece();
  if (state_ == State::closing) {
    if (parser_.was_last()) return close();
    shutdown(socket_.get(), SHUT_WR);
    state_ = State::lingering;
    deadline_ = loop_.moment + (loop_.draining ? kDrainTime : kLingerTime);
  }
  if (state_ == State::head && !unread_.empty()) deadline_ = std::min(deadline_, loop_.moment + kHeadTime);
  if (watched_ == EPOLLOUT || (state_ != State::waiting && state_ != State::piece)) watch(kInput);
  count_held_bytes();
}

bool Connection::take_head() {
  http::Request request;
  const Progress progress = parser_.parse_head(input_, request, loop_.headers);
  if (progress == Progress::needs_more) return false;
  answers_head_ = request.method == http::Method::head;
  state_ = State::waiting;
  deadline_ = Moment::max();
  if (progress == Progress::refused) {
    send(parser_.refusal());
    return false;
  }
  request.from_trusted_proxy = from_trusted_proxy_;
  request.client =
      from_trusted_proxy_ ? http::forwarded_client(peer_, request.headers, loop_.server.trusted_proxies) : peer_;
  request.received = loop_.now;
  request_ = &request;
  clear_status();
  guarded([&] { loop_.handler->handle(request, *this); });
  request_ = nullptr;
  return true;
}

bool Connection::take_body() {
  const Progress progress = parser_.parse_body(input_, body_, body_limit_);
  body_size_ = body_.size();
  if (progress == Progress::needs_more && (!in_pieces_ || body_size_ < kBodyPieceBytes)) return false;
  state_ = State::waiting;
  deadline_ = Moment::max();
  if (progress == Progress::refused) {
    send(parser_.refusal());
    return false;
  }
  guarded([&] { std::exchange(on_body_, nullptr)(std::exchange(body_, {})); });
  return true;
}

void Connection::guarded(FunctionRef<void()> handler_code) {
  try {
    handler_code();
  } catch (const std::exception& failure) {
    log::error("A request failed: {}", failure.what());
    // Part of an answer may be in the buffer.
    close();
  }
}

std::shared_ptr<http::Call> Connection::defer() { return make_deferred_call(*request_, weak_from_this(), loop_.inbox); }

void Connection::read_body(std::size_t limit, bool in_pieces, std::function<void(std::string)> then) {
  if (!socket_ || state_ != State::waiting) return;
  state_ = State::body;
  last_active_ = loop_.moment;
  deadline_ = loop_.moment + kBodyTime;
  body_limit_ = limit;
  in_pieces_ = in_pieces;
  on_body_ = std::move(then);
  std::string_view nothing;
  if (parser_.take_expectation() && parser_.parse_body(nothing, body_, limit) == Progress::needs_more) {
    *output_ += "HTTP/1.1 100 Continue\r\n\r\n";
  }
  advance();
}

void Connection::resume(FunctionRef<void(http::Exchange&)> respond) {
  if (!socket_ || state_ != State::waiting) return;
  guarded([&] { respond(*this); });
  advance();
}

void Connection::refuse(const http::Response& response) {
  close_after_ = true;
  state_ = State::waiting;
  resume([&](http::Exchange& exchange) { exchange.send(response); });
}

// The loop's buffer is about to be used again, so what is left of the input moves to the connection's own.
void Connection::keep_input() {
  if (input_.empty() || state_ == State::closing) {
    if (!unread_.empty()) std::string().swap(unread_);
  } else if (unread_.empty()) {
    unread_ = input_;
  } else {
    unread_.erase(0, unread_.size() - input_.size());
  }
  input_ = unread_;
}

void Connection::close() {
  if (!socket_) return;
  socket_ = Descriptor();
  set_status(http::kAbandoned);
  state_ = State::closing;
  output_->clear();
  count_held_bytes();
  --loop_.server.connections;
  loop_.closed.push_back(this);
}

void Connection::watch(std::uint32_t events, bool anew) {
  // EPOLLERR is always reported; naming it tells "nothing" from "not added yet".
  if (events == 0) events = EPOLLERR;
  if ((events == watched_ && !anew) || !socket_) return;
  epoll_event wanted{.events = events, .data = {.ptr = this}};
  const int operation = std::exchange(watched_, events) == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
  if (epoll_ctl(loop_.epoll.get(), operation, socket_.get(), &wanted) != 0) close();
}

}  // namespace curto::net
