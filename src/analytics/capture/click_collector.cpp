#include "analytics/capture/click_collector.hpp"

#include "analytics/capture/referrer.hpp"
#include "base/metrics.hpp"

namespace curto {
namespace {

// Besides two for each buffer. They hold most of a second of a busy core's clicks, and take memory only when used.
constexpr std::size_t kSpareChunks = 18;
// With so few left, the classifier is about to fall behind for good.
constexpr std::size_t kFewChunks = 4;
constexpr Duration kLongestHold{200};
// New user agents are read at up to 2,000 a second, or 20,000 in a burst. So a flood takes a tenth of a core.
constexpr std::chrono::microseconds kAgentPrice{500};
constexpr std::chrono::seconds kAgentCredit{10};

}  // namespace

class ClickCollector::Buffer final : public ClickBuffer {
 public:
  explicit Buffer(ClickCollector& collector) : collector_(collector) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() override { flush(); }

  void record(LinkId link, WorkspaceId workspace, DomainId domain, const http::Request& request,
              std::uint8_t variant) override {
    if (!chunk_) {
      chunk_ = collector_.take_free_chunk();
      if (!chunk_) {
        ++dropped_;
        return;
      }
    }
    chunk_->add({
        .link = link,
        .workspace = static_cast<std::uint32_t>(workspace),
        .domain = static_cast<std::uint32_t>(domain),
        .client = request.client,
        .second = static_cast<std::uint32_t>(to_millis(request.received) / 1000),
        .agent = chunk_->keep(request.user_agent),
        .referrer = chunk_->keep(referrer_authority(request.referrer)),
        .country = collector_.profiler_.told_country(request),
        .variant = variant,
    });
    if (chunk_->full()) flush();
  }

  void tick(Time now) override {
    // By distance, so that a clock which is set back holds nothing up.
    if (std::chrono::abs(now - flushed_at_) < kLongestHold) return;
    flushed_at_ = now;
    flush();
  }

 private:
  void flush() {
    if (chunk_) collector_.hand_over(std::move(chunk_));
    if (dropped_ > 0) metrics::add(metrics::Counter::clicks_dropped, std::exchange(dropped_, 0));
  }

  ClickCollector& collector_;
  Chunk chunk_;
  Time flushed_at_;
  std::uint64_t dropped_ = 0;
};

ClickCollector::ClickCollector(ClickLog& log, VisitorProfiler& profiler, const VisitorKey& key)
    : profiler_(profiler), key_(key), shipper_(log) {
  while (free_.size() < kSpareChunks) free_.push_back(std::make_unique<ClickChunk>());
  // It gets its full share of a busy core, because clicks are lost if it falls behind.
  thread_.emplace("click-classify", std::chrono::minutes{1}, [this] { return classify_next(); }, Priority::redirect);
}

ClickCollector::~ClickCollector() {
  thread_.reset();
  while (classify_next()) continue;
}

std::unique_ptr<ClickBuffer> ClickCollector::make_buffer() {
  const std::scoped_lock lock(mutex_);
  for (int i = 0; i < 2; ++i) free_.push_back(std::make_unique<ClickChunk>());
  free_count_ = free_.size();
  return std::make_unique<Buffer>(*this);
}

void ClickCollector::use_key(const VisitorKey& key) {
  const std::scoped_lock lock(mutex_);
  key_ = key;
}

ClickCollector::Chunk ClickCollector::take_free_chunk() {
  if (free_count_ == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) return nullptr;
  Chunk chunk = std::move(free_.back());
  free_.pop_back();
  free_count_ = free_.size();
  return chunk;
}

void ClickCollector::hand_over(Chunk chunk) {
  {
    const std::scoped_lock lock(mutex_);
    filled_.push_back(std::move(chunk));
  }
  thread_->wake();
}

bool ClickCollector::may_read_agent() {
  const auto now = std::chrono::steady_clock::now();
  if (free_count_ < kFewChunks || agents_paid_at_ > now + kAgentCredit) return false;
  agents_paid_at_ = std::max(agents_paid_at_, now) + kAgentPrice;
  return true;
}

bool ClickCollector::classify_next() {
  std::unique_lock lock(mutex_);
  if (filled_.empty()) return false;
  Chunk chunk = std::move(filled_.front());
  filled_.pop_front();
  const VisitorKey key = key_;
  lock.unlock();

  shipper_.send(classify(*chunk, profiler_, key, [this] { return !may_read_agent(); }), chunk->clicks().size());
  chunk->clear();

  lock.lock();
  free_.push_back(std::move(chunk));
  free_count_ = free_.size();
  return true;
}

}  // namespace curto
