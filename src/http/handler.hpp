#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "base/function_ref.hpp"
#include "http/request.hpp"
#include "http/response.hpp"

// How the server and the code that answers requests meet.
namespace curto::http {

class Call;

// The status, as nginx has it, of a request whose client left before its answer.
constexpr int kAbandoned = 499;

// The way to answer one request, on its event loop.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // Goes on whatever answers this request, also on a refusal of its body by the server.
  virtual void add_header(std::string_view name, std::string_view value) = 0;

  // Exactly one of these three must be called, before returning.
  virtual void send(const Response& response) = 0;
  // Allocates nothing: `append_headers` adds whole header lines straight to the outgoing bytes.
  virtual void send_bodiless(int status, FunctionRef<void(std::string&)> append_headers) = 0;
  // Copies the request, to be answered later. The connection's next request waits until then.
  virtual std::shared_ptr<Call> defer() = 0;

  // 0 until the request is answered.
  [[nodiscard]] int status() const { return status_; }
  // `observer` is told the status once, on the event loop, whoever answers and whenever.
  void observe(std::function<void(int)> observer) { observer_ = std::move(observer); }

 protected:
  void set_status(int status) {
    status_ = status;
    if (observer_) [[unlikely]] {
      std::exchange(observer_, nullptr)(status);
    }
  }
  void clear_status() { status_ = 0; }

 private:
  int status_ = 0;
  std::function<void(int)> observer_;
};

// A request that waits for its answer. Any thread may use it. One that is dropped unanswered gets a 500.
// Callbacks run on the request's event loop, and not at all if the client has gone.
class Call {
 public:
  virtual ~Call() = default;

  [[nodiscard]] virtual const Request& request() const = 0;
  // A body that is malformed, too slow or over `limit` bytes is refused by the server, and `then` is not called.
  virtual void read_body(std::size_t limit, std::function<void(std::string)> then) = 0;
  // The same for a body too large to hold: gives about a megabyte, and reads no more until it is called again. An empty
  // piece ends it. The time limit is each piece's, and a chunked body's pieces are the caller's to add up.
  virtual void read_piece(std::size_t limit, std::function<void(std::string)> then) = 0;
  // Answers through the exchange, which cannot be deferred again.
  virtual void resume(std::function<void(const Request&, Exchange&)> answer) = 0;

  void respond(Response response) {
    resume(
        [response = std::move(response)](const Request& /*request*/, Exchange& exchange) { exchange.send(response); });
  }
};

// Each event loop has one of its own, and only that loop calls it. It must not block.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual void handle(const Request& request, Exchange& exchange) = 0;
  // A hint that GETs of `paths`, which are not checked yet, are about to be handled.
  virtual void anticipate(std::span<const std::string_view> /*paths*/) {}
  // For timing: the loop has woken; and it has written all that was answered since.
  virtual void begin_turn(std::chrono::steady_clock::time_point /*now*/) {}
  virtual void flushed() {}
  // About ten times a second.
  virtual void tick(Time now) = 0;
};

}  // namespace curto::http
