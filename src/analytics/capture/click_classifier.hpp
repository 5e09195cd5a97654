#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "analytics/capture/click_chunk.hpp"
#include "analytics/capture/countries.hpp"
#include "analytics/capture/user_agents.hpp"
#include "analytics/capture/visitor_key.hpp"
#include "analytics/log/click_batch.hpp"
#include "base/function_ref.hpp"

namespace curto {

// Turns what the event loops saw into clicks that hold no address and no user agent. For one thread.
class ClickClassifier {
 public:
  explicit ClickClassifier(std::filesystem::path country_file) : countries_(std::move(country_file)) {}

  // While `in_a_hurry` says so, user agents that are not in the cache stay unknown: that is better than losing clicks.
  BatchWriter classify(const ClickChunk& chunk, const VisitorKey& key, FunctionRef<bool()> in_a_hurry);

 private:
  const Agent& find_agent(std::string_view text, std::uint64_t digest, FunctionRef<bool()> in_a_hurry);

  Countries countries_;
  // Made at the first click, which keeps the start quick.
  std::optional<UserAgents> user_agents_;
  // Two generations, by digest. When the recent one is full it becomes the older one, so agents in use stay.
  boost::unordered_flat_map<std::uint64_t, Agent> recent_;
  boost::unordered_flat_map<std::uint64_t, Agent> older_;
};

}  // namespace curto
