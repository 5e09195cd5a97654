// Sends HTTP requests to a port on loopback, checks every answer, and prints the rate and the latencies as JSON.
#include <fmt/core.h>
#include <liburing.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <CLI/CLI.hpp>

#include <cmath>
#include <deque>
#include <fstream>
#include <random>

#include "base/descriptor.hpp"
#include "base/text.hpp"

namespace {

using Steady = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Options {
  std::uint16_t port = 0;
  double seconds = 4;
  unsigned connections = 128;
  unsigned silent = 0;
  bool reconnect = false;
  double rate = 0;
  std::string shape = "zipf";
  std::string links_file;
  std::string key;
  std::string warm_file;
};

// Makes requests, and knows what each answer's head must hold.
class Script {
 public:
  explicit Script(const Options& options) : options_(options) {
    std::ifstream file(options.links_file);
    for (std::string code, destination; file >> code >> destination;) {
      links_.emplace_back("GET /" + code, "\r\nLocation: " + destination + "\r\n");
    }
    std::ranges::shuffle(links_, random_);
    for (unsigned i = 0; i < kVisitors; ++i) visitors_.push_back(make_visitor(i));
  }

  std::string_view write_request(std::string& out) {
    if (options_.shape == "create") {
      const std::string body =
          fmt::format(R"({{"long_url":"https://www.site{}.example.com/articles/{:x}?utm_source=newsletter"}})",
                      random_() % 997, random_());
      out = fmt::format(
          "POST /v1/links HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{}",
          options_.key, body.size(), body);
      return "HTTP/1.1 201 ";
    }
    if (options_.shape == "unknown") {
      // With no address of its own, or the flood would be turned away as a scan without being looked up.
      const std::string_view visitor = visitors_[turn_++ % kVisitors];
      out = fmt::format("GET /{:08X}{}\r\n", random_() >> 32U, visitor.substr(0, visitor.find("X-Forwarded-For")));
      return "HTTP/1.1 404 ";
    }
    const auto& [start, location] = links_[pick()];
    out.assign(start).append(visitors_[turn_++ % kVisitors]);
    return location;
  }

 private:
  static constexpr unsigned kVisitors = 65536;

  std::size_t pick() {
    if (options_.shape == "one") return 0;
    if (options_.shape == "uniform") return random_() % links_.size();
    // The logarithm of a rank is uniform under Zipf's law with exponent 1.
    const double rank = std::exp(std::uniform_real_distribution(0.0, std::log(links_.size() + 1.0))(random_));
    return std::min(static_cast<std::size_t>(rank), links_.size()) - 1;
  }

  std::string make_visitor(unsigned number) {
    const std::array systems{"Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "X11; Linux x86_64",
                             "Linux; Android 14; K"};
    return fmt::format(
        " HTTP/1.1\r\nHost: bench\r\nUser-Agent: Mozilla/5.0 ({}) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/{}.0.0.0 Safari/537.36\r\nAccept: text/html,application/xhtml+xml,*/*;q=0.8\r\n"
        "Accept-Language: en-GB,en;q=0.9\r\nAccept-Encoding: gzip, br\r\nReferer: https://news{}.example.net/\r\n"
        "X-Forwarded-For: {}.{}.{}.{}\r\n{}\r\n",
        systems.at(number % 4), 20 + number / 4 % 128, random_() % 64, 12 + random_() % 84, random_() % 256,
        random_() % 256, 1 + random_() % 254, options_.reconnect ? "Connection: close\r\n" : "");
  }

  const Options& options_;
  std::mt19937_64 random_{std::random_device()()};
  std::vector<std::pair<std::string, std::string>> links_;
  std::vector<std::string> visitors_;
  std::size_t turn_ = 0;
};

struct Client {
  curto::Descriptor socket;
  std::string request;
  std::string_view expected;
  Steady::time_point due;
  std::size_t received = 0;
  std::array<char, 4096> answer{};

  [[nodiscard]] std::string_view text() const { return {answer.data(), received}; }

  [[nodiscard]] bool has_whole_answer() const {
    constexpr std::string_view kLength = "Content-Length: ";
    const std::size_t head_end = text().find("\r\n\r\n");
    if (head_end == std::string_view::npos) return false;
    std::string_view rest = text().substr(text().find(kLength) + kLength.size());
    return received >= head_end + 4 + curto::parse_integer<std::size_t>(curto::take_until(rest, '\r')).value_or(0);
  }
};

class Run {
 public:
  explicit Run(const Options& options) : options_(options), script_(options), clients_(options.connections) {
    if (io_uring_queue_init(4096, &ring_, IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN) != 0) {
      throw std::runtime_error("io_uring is not available");
    }
    std::ifstream warm(options.warm_file);
    for (std::string piece(1U << 20U, '\0'); warm.read(piece.data(), std::ssize(piece));) continue;
    for (unsigned i = 0; i < options.silent; ++i) silent_.push_back(dial());
    for (Client& client : clients_) {
      client.socket = dial();
      idle_.push_back(&client);
    }
  }

  void go() {
    start_ = Steady::now();
    for (double elapsed = 0; elapsed < options_.seconds || idle_.size() < clients_.size();) {
      if (elapsed > options_.seconds + 20) throw std::runtime_error("the server stopped answering");
      if (elapsed < options_.seconds) send_what_is_due();
      // A slow load must not keep waking, on the core that it shares with a fast one.
      const double nanoseconds = options_.rate > 0 ? std::clamp(0.25e9 / options_.rate, 5e4, 5e7) : 5e7;
      __kernel_timespec patience{.tv_nsec = std::lround(nanoseconds)};
      io_uring_cqe* completion = nullptr;
      io_uring_submit_and_wait_timeout(&ring_, &completion, 1, &patience, nullptr);
      for (; io_uring_peek_cqe(&ring_, &completion) == 0; io_uring_cqe_seen(&ring_, completion)) {
        auto* const client = static_cast<Client*>(io_uring_cqe_get_data(completion));
        if (client == nullptr || completion->res <= 0) throw std::runtime_error("the server closed a connection");
        take(*client, completion->res);
      }
      elapsed = Seconds(Steady::now() - start_).count();
    }
    report();
  }

 private:
  [[nodiscard]] curto::Descriptor dial() const {
    const sockaddr_in server{
        .sin_family = AF_INET, .sin_port = htons(options_.port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    curto::Descriptor dialled(socket(AF_INET, SOCK_STREAM, 0));
    const int on = 1;
    setsockopt(dialled.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(dialled.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
      throw std::system_error(errno, std::generic_category(), "connect");
    }
    return dialled;
  }

  // At a set rate, latency counts from when a request was due, so that a stall is charged for all that it holds up.
  void send_what_is_due() {
    const Steady::time_point now = Steady::now();
    for (; !idle_.empty(); idle_.pop_front(), ++sent_) {
      const auto due =
          options_.rate > 0
              ? start_ + std::chrono::round<Steady::duration>(Seconds(static_cast<double>(sent_) / options_.rate))
              : now;
      if (due > now) return;
      Client& client = *idle_.front();
      client.due = due;
      client.received = 0;
      client.expected = script_.write_request(client.request);
      io_uring_sqe* const entry = io_uring_get_sqe(&ring_);
      io_uring_prep_send(entry, client.socket.get(), client.request.data(), client.request.size(), MSG_NOSIGNAL);
      io_uring_sqe_set_flags(entry, IOSQE_CQE_SKIP_SUCCESS);
      io_uring_sqe_set_data(entry, nullptr);
      await(client);
    }
  }

  void await(Client& client) {
    io_uring_sqe* const entry = io_uring_get_sqe(&ring_);
    io_uring_prep_recv(entry, client.socket.get(), &client.answer.at(client.received),
                       client.answer.size() - client.received, 0);
    entry->ioprio = IORING_RECVSEND_POLL_FIRST;
    io_uring_sqe_set_data(entry, &client);
  }

  void take(Client& client, std::size_t size) {
    client.received += size;
    if (!client.has_whole_answer()) return await(client);
    if (client.text().find(client.expected) == std::string_view::npos) {
      throw std::runtime_error(fmt::format("a wrong answer:\n{}\nto:\n{}", client.text(), client.request));
    }
    millis_.push_back(std::chrono::duration<float, std::milli>(Steady::now() - client.due).count());
    if (options_.reconnect) client.socket = dial();
    idle_.push_back(&client);
  }

  void report() {
    const double seconds = Seconds(Steady::now() - start_).count();
    std::ranges::sort(millis_);
    fmt::print(R"({{"answers":{},"rate":{:.0f},"p99_ms":{:.3f},"max_ms":{:.3f}}})"
               "\n",
               millis_.size(), static_cast<double>(millis_.size()) / seconds, millis_.at(millis_.size() * 99 / 100),
               millis_.back());
  }

  const Options& options_;
  Script script_;
  std::vector<Client> clients_;
  std::deque<Client*> idle_;
  std::vector<curto::Descriptor> silent_;
  io_uring ring_{};
  Steady::time_point start_;
  std::size_t sent_ = 0;
  std::vector<float> millis_;
};

}  // namespace

int main(int argc, char** argv) {
  Options options;
  CLI::App app("Load for curto's benchmarks.");
  app.add_option("--port", options.port)->required();
  app.add_option("--seconds", options.seconds);
  app.add_option("--connections", options.connections)->check(CLI::Range(1, 2000));
  app.add_option("--silent", options.silent, "More connections, which stay open and send nothing.");
  app.add_option("--reconnect", options.reconnect, "Whether each request has a connection of its own.");
  app.add_option("--rate", options.rate,
                 "Requests a second. Without it, each answer is followed by a request at once.");
  app.add_option("--shape", options.shape)->check(CLI::IsMember({"zipf", "uniform", "one", "unknown", "create"}));
  app.add_option("--links", options.links_file, "A code and its destination on each line.");
  app.add_option("--warm", options.warm_file, "A file to read just before the start, so that it is in the page cache.");
  app.add_option("--key", options.key, "For creates.");
  CLI11_PARSE(app, argc, argv);
  try {
    Run(options).go();
    return 0;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "load: {}\n", failure.what());
    return 1;
  }
}
