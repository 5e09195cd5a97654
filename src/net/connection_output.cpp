// How a Connection frames its answers and sends them.
#include <fmt/core.h>

#include <algorithm>

#include "base/log.hpp"
#include "http/status.hpp"
#include "net/connection.hpp"
#include "net/socket_calls.hpp"

namespace curto::net {
namespace {

constexpr std::size_t kDiscardedBodyLimit = 64 * std::size_t{1024};

}  // namespace

void Connection::add_header(std::string_view name, std::string_view value) {
  added_headers_ += http::Response().add_header(name, value).headers;
}

void Connection::send(const http::Response& response) {
  set_status(response.status);
  std::string& output = *output_;
  output.append(http::status_line(response.status)).append(response.headers);
  const bool chunked = response.stream && !parser_.is_http_1_0();
  if (chunked) output += "Transfer-Encoding: chunked\r\n";
  if (!response.stream && response.status != 204) {
    output.append("Content-Length: ").append(std::to_string(response.body.size())).append("\r\n");
  }
  end_head(response.stream && !chunked);
  if (response.stream && !answers_head_) {
    stream_ = response.stream;
    state_ = State::streaming;
    return;
  }
  if (!answers_head_) output += response.body;
  end_response();
}

void Connection::send_bodiless(int status, FunctionRef<void(std::string&)> append_headers) {
  set_status(status);
  *output_ += http::status_line(status);
  append_headers(*output_);
  *output_ += "Content-Length: 0\r\n";
  end_head();
  end_response();
}

void Connection::end_head(bool must_close) {
  // A body that the handler did not want is passed over if it is all here. Otherwise the connection cannot go on.
  if (parser_.body_pending() && parser_.keep_alive()) parser_.parse_body(input_, body_, kDiscardedBodyLimit);
  close_after_ |= must_close || parser_.body_pending() || !parser_.keep_alive() || loop_.draining;
  if (close_after_) {
    *output_ += "Connection: close\r\n";
  } else if (parser_.is_http_1_0()) {
    *output_ += "Connection: keep-alive\r\n";
  }
  if (!added_headers_.empty()) *output_ += std::exchange(added_headers_, {});
  output_->append(loop_.date_header).append("\r\n");
}

void Connection::end_response() {
  state_ = close_after_ ? State::closing : State::head;
  last_active_ = loop_.moment;
  deadline_ = loop_.moment + kIdleTime;
  answers_head_ = false;
  body_size_ = 0;
  if (!body_.empty()) std::string().swap(body_);
  if (on_body_) on_body_ = nullptr;
}

void Connection::ask_for_piece() {
  state_ = State::piece;
  deadline_ = Moment::max();
  guarded([&] {
    stream_([connection = weak_from_this(), inbox = loop_.inbox](Result<std::string> piece) {
      inbox->post([connection, piece = std::move(piece)] {
        if (const auto open = connection.lock()) open->send_piece(piece);
      });
    });
  });
}

void Connection::send_piece(const Result<std::string>& piece) {
  if (!socket_) return;
  if (!piece) {
    log::warning("A streamed answer was cut short: {}", piece.error().describe());
    const linger reset{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    return close();
  }
  *output_ += parser_.is_http_1_0() ? *piece : fmt::format("{:x}\r\n{}\r\n", piece->size(), *piece);
  state_ = State::streaming;
  if (piece->empty()) {
    stream_ = nullptr;
    end_response();
  }
  advance();
}

// Sends what was left over and then the loop's output, and keeps what the socket does not take.
void Connection::flush() {
  std::string& output = *output_;
  const bool left_over = !unsent_.empty();
  const std::string_view bytes = left_over ? std::string_view(unsent_.append(output)).substr(sent_) : output;
  if (socket_ && !bytes.empty()) {
    const long result = send_bytes(socket_, bytes);
    const std::size_t size = std::max(result, 0L);
    if (result < 0 && !would_block()) {
      close();
    } else if (size < bytes.size()) {
      if (!left_over) unsent_.swap(output);
      sent_ += size;
      if (size > 0 || !left_over) last_active_ = loop_.moment;
    } else if (left_over) {
      std::string().swap(unsent_);
      sent_ = 0;
    }
  }
  output.clear();
  if (output.capacity() > 4 * kOutputBatchBytes) std::string().swap(output);
}

}  // namespace curto::net
