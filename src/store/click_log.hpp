#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace curto {

// However small they are, about this many batches are enough for one take.
constexpr std::size_t kMostBatchesTaken = 2000;

// Carries packed batches of clicks from the nodes that redirect to the workers. Each batch is delivered at least once,
// in no set order. One thread may append while another takes and acknowledges; calls block, for a bounded time.
class ClickLog {
 public:
  virtual ~ClickLog() = default;

  // After an error, some or all of the batches may still have been appended.
  virtual Status append(std::span<const std::string> batches) = 0;

  // Batches that no other worker is busy with, until they come to about `bytes`. Does not wait for more to arrive.
  // Those of a worker that dies before it acknowledges them go to another, some seconds later.
  virtual Result<std::vector<std::string>> take(std::size_t bytes) = 0;

  // All that was taken is stored, and the log may forget it.
  virtual Status acknowledge() = 0;
};

}  // namespace curto
