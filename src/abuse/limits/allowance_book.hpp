#pragma once

#include <map>
#include <mutex>

#include "base/log.hpp"
#include "base/rate_table.hpp"
#include "cache/shared_allowances.hpp"

namespace curto {

// Keeps allowances on this node, and where `shared` is given, among all nodes. The node always keeps its own count too,
// so the limits hold for it alone from the moment that the shared one fails. Any thread but an event loop may call it.
class AllowanceBook {
 public:
  using Shortages = std::vector<std::optional<Shortage>>;

  AllowanceBook(SharedAllowances* shared, const Clock& clock) : shared_(shared), clock_(clock) {}

  // Meets the demands in order, and gives nothing for each that was met. One that is refused takes nothing.
  Shortages take(std::span<const Allowance> allowances, std::span<const Demand> demands);

 private:
  Shortages take_here(std::span<const Allowance> allowances, std::span<const Demand> demands);
  void give_back(std::span<const Allowance> allowances, const Demand& demand);
  RateTable& table_of(const Allowance& allowance);

  SharedAllowances* shared_;
  const Clock& clock_;
  log::Throttle throttle_;
  std::mutex mutex_;
  // By period, of which there are few.
  std::map<Duration, RateTable> tables_;
};

}  // namespace curto
