#pragma once

#include "analytics/capture/click_chunk.hpp"
#include "analytics/log/click_batch.hpp"
#include "analytics/visitor_profiler.hpp"

namespace curto {

// Turns what an event loop saw into clicks that hold no address and no user agent. While `in_a_hurry` says so, new
// user agents stay unknown: that is better than losing clicks.
BatchWriter classify(const ClickChunk& chunk, VisitorProfiler& profiler, const VisitorKey& key,
                     FunctionRef<bool()> in_a_hurry);

}  // namespace curto
