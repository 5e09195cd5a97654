#include "base/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <atomic>
#include <vector>

namespace curto::metrics {
namespace {

struct Row {
  const char* name;
  const char* help;
};

// In the order of Counter.
constexpr auto kRows = std::to_array<Row>({
    {"curto_primary_reads_total", "Codes that redirects looked up in the primary database."},
    {"curto_replica_reads_total", "Codes that redirects looked up in a replica."},
    {"curto_shared_cache_hits_total", "Codes that redirects found in Redis."},
    {"curto_cache_resets_total", "Times that the node lost its place in the change feed and emptied its cache."},
    {"curto_clicks_logged_total", "Clicks written to the click log."},
    {"curto_clicks_dropped_total", "Clicks dropped because the click log was too slow or down."},
    {"curto_clicks_rolled_up_total", "Clicks that this node rolled up into the statistics."},
});

std::atomic<std::uint64_t>& cell(Counter counter) {
  static std::array<std::atomic<std::uint64_t>, kRows.size()> cells{};
  return cells.at(static_cast<std::size_t>(counter));
}

}  // namespace

void add(Counter counter, std::uint64_t amount) { cell(counter).fetch_add(amount, std::memory_order_relaxed); }

std::uint64_t value(Counter counter) { return cell(counter).load(std::memory_order_relaxed); }

std::string render() {
  std::vector<prometheus::MetricFamily> families;
  for (const Row& row : kRows) {
    prometheus::ClientMetric metric;
    metric.counter.value = static_cast<double>(value(static_cast<Counter>(families.size())));
    families.push_back({row.name, row.help, prometheus::MetricType::Counter, {metric}});
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace curto::metrics
