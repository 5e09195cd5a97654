#include "net/fetch_client.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>

#include "base/thread.hpp"
#include "model/destination.hpp"
#include "model/special_hosts.hpp"
#include "model/url_host.hpp"
#include "net/fetch_transfer.hpp"

namespace curto {

FetchPolicy FetchPolicy::any_address() {
  return {.allowed = {IpRange::parse("::/0").value(), IpRange::parse("0.0.0.0/0").value()}};
}

bool FetchPolicy::admits(const IpAddress& address) const {
  return !is_special_address(address) ||
         std::ranges::any_of(allowed, [&](const IpRange& range) { return range.contains(address); });
}

Result<std::string> FetchPolicy::check_url(std::string_view text, std::string_view field) const {
  Result<Destination> url = parse_destination(text, /*allow_private=*/!allowed.empty());
  if (!url) return invalid(std::string(field), url.error().message);
  const Result<UrlHost> host = parse_url_host(url->host);
  if (host && host->address && !admits(*host->address)) return invalid(std::string(field), refused_address().message);
  return std::move(url->url);
}

class FetchClient::Loop {
 public:
  explicit Loop(FetchPolicy policy) : policy_(std::move(policy)) {}

  ~Loop() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    if (!thread_.joinable()) return;
    curl_multi_wakeup(multi_.get());
    thread_.join();
  }

  void add(FetchRequest request, Done done) {
    const std::scoped_lock lock(mutex_);
    if (!multi_) {
      multi_.reset(curl_multi_init());
      curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kIdleConnections);
      thread_ = start_thread("fetch", Priority::background, [this] { run(); });
    }
    waiting_.push_back({std::make_unique<FetchTransfer>(policy_, std::move(request)), std::move(done)});
    curl_multi_wakeup(multi_.get());
  }

 private:
  static constexpr long kIdleConnections = 64;
  static constexpr int kIdleMillis = 60'000;

  struct Job {
    std::unique_ptr<FetchTransfer> transfer;
    Done done;
  };

  void run() {
    for (bool last = false; !last;) {
      std::vector<Job> arrived;
      {
        const std::scoped_lock lock(mutex_);
        arrived.swap(waiting_);
        last = stopping_;
      }
      for (Job& job : arrived) begin_hop(std::move(job));
      if (!last) make_progress();
    }
    while (!running_.empty()) take(running_.begin()->first).done(unavailable("The service is stopping."));
  }

  void make_progress() {
    curl_multi_poll(multi_.get(), nullptr, 0, kIdleMillis, nullptr);
    int count = 0;
    curl_multi_perform(multi_.get(), &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
      const CURLcode code = message->data.result;
      Job job = take(message->easy_handle);
      if (std::optional<Result<FetchResponse>> result = job.transfer->end_hop(code)) {
        job.done(std::move(*result));
      } else {
        begin_hop(std::move(job));
      }
    }
  }

  void begin_hop(Job job) {
    const Result<CURL*> handle = job.transfer->begin_hop();
    if (!handle) return job.done(handle.error());
    curl_multi_add_handle(multi_.get(), *handle);
    running_.emplace(*handle, std::move(job));
  }

  Job take(CURL* handle) {
    curl_multi_remove_handle(multi_.get(), handle);
    return std::move(running_.extract(handle).mapped());
  }

  FetchPolicy policy_;
  // Its open connections are reused, which is safe because all were admitted by the one policy.
  std::unique_ptr<CURLM, FreeWith<curl_multi_cleanup>> multi_;
  std::map<CURL*, Job> running_;
  std::mutex mutex_;
  std::vector<Job> waiting_;
  bool stopping_ = false;
  std::jthread thread_;
};

FetchClient::FetchClient(FetchPolicy policy) : loop_(std::make_unique<Loop>(std::move(policy))) {}

FetchClient::~FetchClient() = default;

void FetchClient::start(FetchRequest request, Done done) { loop_->add(std::move(request), std::move(done)); }

Result<FetchResponse> FetchClient::fetch(FetchRequest request) {
  const auto outcome = std::make_shared<std::promise<Result<FetchResponse>>>();
  std::future<Result<FetchResponse>> waited = outcome->get_future();
  start(std::move(request), [outcome](Result<FetchResponse> result) { outcome->set_value(std::move(result)); });
  return waited.get();
}

}  // namespace curto
