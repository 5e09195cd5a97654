#pragma once

#include <cstdint>
#include <string>

// Counts of what happens off the event loops. metrics.cpp has each one's name and meaning.
namespace curto::metrics {

enum class Counter : std::uint8_t {
  primary_reads,
  replica_reads,
  shared_cache_hits,
  cache_resets,
  clicks_logged,
  clicks_dropped,
  clicks_rolled_up,
};

void add(Counter counter, std::uint64_t amount = 1);
std::uint64_t value(Counter counter);

// In Prometheus's text format.
std::string render();

}  // namespace curto::metrics
