#pragma once

#include <functional>
#include <memory>
#include <string>

#include "net/loop_context.hpp"
#include "net/request_parser.hpp"

namespace curto::net {

// One client's socket: reads its requests, hands them to the handler and writes the answers in order.
// Only its own event loop uses it.
class Connection final : public http::Exchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(LoopContext& loop, Descriptor socket, const IpAddress& peer);

  // True if it has read into `buffers`, which are then its own until advance() has been called.
  [[nodiscard]] bool on_event(std::uint32_t events, Buffers& buffers);
  // The path of the GET that seems to have been read, or nothing.
  [[nodiscard]] std::string_view likely_path() const;
  // Handles the requests that have been read, without sending. True if it stopped only because the output is full.
  bool answer();
  // Does all that can be done without waiting.
  void advance();

  void check_deadline();
  // Closes it soon if it is between requests.
  void drain();
  // Answers for the server itself, and then closes.
  void refuse(const http::Response& response);
  void close();

  // Whether it only waits for its client, so that closing it loses no work.
  [[nodiscard]] bool is_idle() const {
    return (state_ == State::head && unsent_.empty()) || state_ == State::lingering;
  }
  // Whether its client has held up a request or an answer for seconds. When room is short, it has to give way.
  [[nodiscard]] bool is_stalled() const;
  [[nodiscard]] Moment last_active() const { return last_active_; }

  void add_header(std::string_view name, std::string_view value) override;
  void send(const http::Response& response) override;
  void send_bodiless(int status, FunctionRef<void(std::string&)> append_headers) override;
  std::shared_ptr<http::Call> defer() override;

  // For a deferred call.
  void read_body(std::size_t limit, bool in_pieces, std::function<void(std::string)> then);
  void resume(FunctionRef<void(http::Exchange&)> respond);

 private:
  enum class State : std::uint8_t {
    head,       // between requests, or inside a head
    waiting,    // for the handler's answer
    body,       // reading a body for the handler
    streaming,  // ready to ask for the next piece of a streamed body
    piece,      // waiting for that piece
    closing,    // sending the last answer
    lingering,  // discarding input, since closing with some unread could destroy that answer
  };

  static constexpr std::chrono::seconds kHeadTime{10};
  static constexpr std::chrono::seconds kBodyTime{60};
  static constexpr std::chrono::seconds kLingerTime{5};
  // Longer than proxies keep an idle connection, so that it is they who close it.
  static constexpr std::chrono::seconds kIdleTime{130};
  // For a request that is already on its way when the server is told to stop.
  static constexpr std::chrono::milliseconds kDrainTime{200};
  // Pipelined requests are answered in one write, up to this size.
  static constexpr std::size_t kOutputBatchBytes = 32 * std::size_t{1024};

  bool receive(std::uint32_t events, Buffers& buffers);
  bool take_head();
  bool take_body();
  void ask_for_piece();
  void send_piece(const Result<std::string>& piece);
  void guarded(FunctionRef<void()> handler_code);
  void end_head(bool must_close = false);
  void end_response();
  void flush();
  void keep_input();
  void count_held_bytes();
  void watch(std::uint32_t events, bool anew = false);

  LoopContext& loop_;
  Descriptor socket_;
  State state_ = State::head;
  bool from_trusted_proxy_;
  bool answers_head_ = false;
  bool close_after_ = false;
  bool in_pieces_ = false;
  std::uint32_t watched_ = 0;
  IpAddress peer_;
  Moment last_active_;
  Moment deadline_;
  RequestParser parser_;

  // The one that the handler has been given, during that call.
  const http::Request* request_ = nullptr;
  // What has been read and not parsed: all of unread_, except between a read and the end of advance().
  std::string_view input_;
  std::string* output_ = &loop_.output;

  std::string unread_;
  std::string unsent_;
  std::size_t sent_ = 0;
  std::size_t held_bytes_ = 0;

  std::string added_headers_;
  std::string body_;
  std::size_t body_size_ = 0;
  std::size_t body_limit_ = 0;
  std::function<void(std::string)> on_body_;
  std::function<void(http::PieceSink)> stream_;
};

}  // namespace curto::net
