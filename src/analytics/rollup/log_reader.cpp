#include "analytics/rollup/log_reader.hpp"

#include <set>

#include "analytics/rollup/first_runs.hpp"
#include "base/log.hpp"
#include "base/metrics.hpp"

namespace curto {
namespace {

// About 100,000 clicks, which take 7 MB while they are sorted.
constexpr std::size_t kStepBytes = 1200UL << 10U;

std::vector<BatchId> ids_of(const std::vector<BatchView>& batches) {
  std::vector<BatchId> ids;
  ids.reserve(batches.size());
  for (const BatchView& batch : batches) ids.push_back(batch.id());
  return ids;
}

void report_damage() { log::error("Skipping a damaged batch in the click log."); }

}  // namespace

Result<LogReader::Progress> LogReader::step() {
  if (taken_.empty()) {
    Result<std::vector<std::string>> batches = log_.take(kStepBytes);
    if (!batches) return batches.error();
    if (batches->empty()) return Progress{};
    taken_ = std::move(*batches);
  }
  const Result<std::vector<BatchView>> batches = unpack_new_batches();
  if (!batches) return batches.error();
  if (!batches->empty()) {
    const Result<bool> counted = count(*batches);
    if (!counted) return counted.error();
    if (!*counted) return Progress{.behind = true};
    metrics::add(metrics::Counter::clicks_rolled_up, clicks_.size());
  }
  std::size_t bytes = 0;
  for (const std::string& batch : taken_) bytes += batch.size();
  const bool behind = bytes >= kStepBytes || taken_.size() >= kMostBatchesTaken;
  taken_.clear();
  if (const Status status = log_.acknowledge(); !status) return status.error();
  return Progress{clicks_.size(), behind};
}

Result<std::vector<BatchView>> LogReader::unpack_new_batches() {
  std::vector<BatchView> batches;
  std::set<BatchId> seen;
  for (const std::string& bytes : taken_) {
    std::optional<BatchView> batch = BatchView::open(bytes);
    if (!batch) report_damage();
    if (batch && seen.insert(batch->id()).second) batches.push_back(std::move(*batch));
  }
  const Result<std::vector<bool>> counted = store_.ledger.counted(ids_of(batches));
  if (!counted) return counted.error();

  std::vector<BatchView> wanted;
  clicks_.clear();
  std::size_t most = 0;
  for (const BatchView& batch : batches) most += batch.size();
  clicks_.reserve(most);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    if ((*counted)[i]) continue;
    batches[i].unpack(clicks_) ? wanted.push_back(std::move(batches[i])) : report_damage();
  }
  return wanted;
}

Result<bool> LogReader::count(const std::vector<BatchView>& batches) {
  const Time now = store_.ledger.now();
  if (const Status status = names_.renumber(batches, clicks_, now); !status) return status.error();
  const Second raw_horizon = retention_.raw == Duration::zero() ? kEndOfTime : retention_.horizon(Grain::raw, now);
  const Result<std::vector<Run>> drafts = write_first_runs(store_, clicks_, raw_horizon);
  if (!drafts) return drafts.error();
  return store_.ledger.publish({.drafts = *drafts, .batches = ids_of(batches)});
}

}  // namespace curto
