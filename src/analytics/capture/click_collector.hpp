#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "analytics/capture/click_classifier.hpp"
#include "analytics/capture/click_shipper.hpp"
#include "analytics/click_buffer.hpp"
#include "base/periodic.hpp"

namespace curto {

// A node's way from its event loops to the click log. Chunks go round: a loop's buffer fills one, the collector's
// thread classifies it, and it is free again. Their number is fixed, and so is the memory that they take.
class ClickCollector {
 public:
  ClickCollector(ClickLog& log, VisitorProfiler& profiler, const VisitorKey& key);
  // Writes what the buffers have handed over to the log. They must all be gone.
  ~ClickCollector();

  std::unique_ptr<ClickBuffer> make_buffer();

  // For a node that had to start before it could read the install's key.
  void use_key(const VisitorKey& key);

 private:
  class Buffer;
  using Chunk = std::unique_ptr<ClickChunk>;

  // Null when every chunk is in use.
  Chunk take_free_chunk();
  void hand_over(Chunk chunk);
  // True if there was a chunk to classify.
  bool classify_next();
  // Whether there is time to read one more new user agent.
  bool may_read_agent();

  VisitorProfiler& profiler_;
  std::mutex mutex_;
  VisitorKey key_;
  std::vector<Chunk> free_;
  std::deque<Chunk> filled_;
  // The size of free_, which a loop may read for each click without the lock.
  std::atomic<std::size_t> free_count_{0};
  // When the new user agents so far will have been paid for.
  std::chrono::steady_clock::time_point agents_paid_at_;
  ClickShipper shipper_;
  std::optional<Periodic> thread_;
};

}  // namespace curto
