#pragma once

#include <memory>

#include "analytics/click_buffer.hpp"
#include "analytics/statistics.hpp"
#include "base/result.hpp"
#include "base/settings.hpp"
#include "base/time.hpp"

namespace curto {

class VisitorProfiler;

// The click log, the statistics store and the threads between them, as far as this node's roles need them.
class AnalyticsParts {
 public:
  // Writes the clicks that are still in memory to the log. Every buffer must be gone by then.
  virtual ~AnalyticsParts() = default;

  // One for each event loop. Needs the redirect role.
  virtual std::unique_ptr<ClickBuffer> make_buffer() = 0;

  // Needs the redirect role.
  virtual VisitorProfiler& profiler() = 0;

  // Needs the api or the worker role.
  virtual Statistics& statistics() = 0;

  // Needs the worker role. See RollupWorker::counted_until.
  [[nodiscard]] virtual Time counted_until() const = 0;
};

// Opens connections of its own: files under `settings.data`, unless the settings name servers.
Result<std::unique_ptr<AnalyticsParts>> open_analytics(const Settings& settings, const Clock& clock);

}  // namespace curto
