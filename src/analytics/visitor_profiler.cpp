#include "analytics/visitor_profiler.hpp"

#include "analytics/capture/click_chunk.hpp"

namespace curto {
namespace {

constexpr std::size_t kAgentsInGeneration = 6000;

}  // namespace

VisitorProfile VisitorProfiler::profile(const http::Request& request) {
  Agent sender = agent(request.user_agent.substr(0, ClickChunk::kLongestText), [] { return false; });
  CountryCode country = told_country(request);
  if (!country) use_countries([&](Countries& countries) { country = countries.find(request.client); });
  return {sender.bot, std::string(sender.device), std::move(sender.system), country.letters()};
}

Agent VisitorProfiler::agent(std::string_view user_agent, FunctionRef<bool()> in_a_hurry) {
  const std::uint64_t digest = cache_key_.digest(user_agent);
  std::unique_lock lock(cache_mutex_);
  if (const auto found = recent_.find(digest); found != recent_.end()) return found->second;
  Agent agent;
  if (const auto found = older_.find(digest); found != older_.end()) {
    agent = found->second;
  } else {
    if (in_a_hurry()) return agent;
    lock.unlock();
    std::call_once(compiled_, [this] { user_agents_.emplace(); });
    agent = user_agents_->classify(user_agent);
    lock.lock();
  }
  remember(digest, agent);
  return agent;
}

void VisitorProfiler::remember(std::uint64_t digest, const Agent& agent) {
  if (recent_.size() == kAgentsInGeneration) {
    older_.swap(recent_);
    recent_.clear();
  }
  recent_.emplace(digest, agent);
}

void VisitorProfiler::use_countries(FunctionRef<void(Countries&)> work) {
  const std::scoped_lock lock(countries_mutex_);
  countries_.refresh();
  work(countries_);
}

}  // namespace curto
