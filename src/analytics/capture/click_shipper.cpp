#include "analytics/capture/click_shipper.hpp"

#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/metrics.hpp"

namespace curto {
namespace {

constexpr std::size_t kMostWaiting = 8UL << 20U;
constexpr std::size_t kLoadBytes = 1UL << 20U;
// What a batch costs in memory besides its bytes.
constexpr std::size_t kBatchOverhead = 64;
constexpr Duration kPause{150};

}  // namespace

ClickShipper::ClickShipper(ClickLog& log)
    : log_(log), last_{.source = static_cast<std::int64_t>(random_number() >> 1U)} {
  gauge_ = metrics::watch(metrics::Gauge::click_backlog, "", [this] { return static_cast<double>(waiting_clicks()); });
  thread_.emplace("click-log", kPause, [this] { return ship(); }, Priority::background);
}

ClickShipper::~ClickShipper() {
  thread_.reset();
  Result<bool> more = true;
  while (more && *more) more = ship();
  if (more) return;
  const std::size_t lost = waiting_clicks();
  metrics::add(metrics::Counter::clicks_dropped, lost);
  log::error("Stopping with {} clicks that the click log did not take: {}", lost, more.error().describe());
}

void ClickShipper::send(const BatchWriter& batch, std::size_t clicks) {
  const std::scoped_lock lock(mutex_);
  if (bytes_ >= kMostWaiting) {
    metrics::add(metrics::Counter::clicks_dropped, clicks);
    return;
  }
  if (loads_.size() == (shipping_ ? 1 : 0) || loads_.back().bytes >= kLoadBytes) loads_.emplace_back();
  Load& load = loads_.back();
  ++last_.number;
  const std::size_t bytes = load.batches.emplace_back(batch.finish(last_)).size() + kBatchOverhead;
  load.clicks += clicks;
  load.bytes += bytes;
  bytes_ += bytes;
}

std::size_t ClickShipper::waiting_clicks() {
  const std::scoped_lock lock(mutex_);
  std::size_t clicks = 0;
  for (const Load& load : loads_) clicks += load.clicks;
  return clicks;
}

Result<bool> ClickShipper::ship() {
  std::unique_lock lock(mutex_);
  if (loads_.empty()) return false;
  shipping_ = true;
  const Load& load = loads_.front();
  lock.unlock();
  if (const Status status = log_.append(load.batches); !status) return status.error();
  metrics::add(metrics::Counter::clicks_logged, load.clicks);
  lock.lock();
  bytes_ -= load.bytes;
  loads_.pop_front();
  shipping_ = false;
  return !loads_.empty();
}

}  // namespace curto
