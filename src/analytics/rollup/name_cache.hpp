#pragma once

#include <span>
#include <string>

#include "analytics/log/click_batch.hpp"
#include "base/time.hpp"
#include "store/database.hpp"

namespace curto {

// A worker's memory of the names' numbers, which is bounded.
class NameCache {
 public:
  explicit NameCache(Database& database) : database_(database) {}

  // `clicks` are those of `batches`, in their order. Turns each batch's own numbers into the store's.
  Status renumber(std::span<const BatchView> batches, std::span<Click> clicks, Time now);

 private:
  // Asks the store for the names that are not in memory.
  Status learn(std::span<const BatchView> batches, std::span<const Click> clicks, Time now);

  Database& database_;
  ByDimension<NameNumbers> known_;
};

}  // namespace curto
