#include "analytics/capture/click_classifier.hpp"

#include "analytics/capture/referrer.hpp"

namespace curto {
namespace {

constexpr std::size_t kAgentsInGeneration = 6000;

// What has been worked out for each of a chunk's texts or countries.
template <typename T>
class Memo {
 public:
  explicit Memo(std::size_t size) : values_(size) {}

  const T& get(std::size_t index, const auto& work_out) {
    std::optional<T>& value = values_[index];
    if (!value) [[unlikely]] {
      value = work_out();
    }
    return *value;
  }

 private:
  std::vector<std::optional<T>> values_;
};

struct NumberedAgent {
  std::uint64_t digest;
  Traits traits;
};

}  // namespace

BatchWriter ClickClassifier::classify(const ClickChunk& chunk, const VisitorKey& key, FunctionRef<bool()> in_a_hurry) {
  countries_.refresh();
  BatchWriter batch;
  Memo<NumberedAgent> agents(chunk.texts().size());
  Memo<NameId> referrers(chunk.texts().size());
  Memo<NameId> countries(CountryCode::kCount);

  for (const SeenClick& seen : chunk.clicks()) {
    const NumberedAgent& numbered = agents.get(seen.agent, [&] {
      const std::string_view text = chunk.texts()[seen.agent];
      const std::uint64_t digest = key.digest(text);
      const Agent& agent = find_agent(text, digest, in_a_hurry);
      Traits traits{.bot = agent.bot};
      traits.names[kDevice] = batch.name(kDevice, agent.device);
      traits.names[kBrowser] = batch.name(kBrowser, agent.browser);
      traits.names[kSystem] = batch.name(kSystem, agent.system);
      return NumberedAgent{digest, traits};
    });
    const CountryCode country = seen.country ? seen.country : countries_.find(seen.client);

    Click click{seen.link, seen.workspace, seen.domain, seen.second, numbered.traits};
    click.traits.visitor = key.mark(seen.client, numbered.digest);
    click.traits.names[kCountry] =
        countries.get(country.index(), [&] { return batch.name(kCountry, country.letters()); });
    click.traits.names[kReferrer] = referrers.get(
        seen.referrer, [&] { return batch.name(kReferrer, referrer_host(chunk.texts()[seen.referrer])); });
    batch.add(click);
  }
  return batch;
}

const Agent& ClickClassifier::find_agent(std::string_view text, std::uint64_t digest, FunctionRef<bool()> in_a_hurry) {
  if (const auto found = recent_.find(digest); found != recent_.end()) return found->second;
  Agent agent;
  if (const auto found = older_.find(digest); found != older_.end()) {
    agent = found->second;
  } else if (in_a_hurry()) {
    static const Agent unknown;
    return unknown;
  } else {
    if (!user_agents_) user_agents_.emplace();
    agent = user_agents_->classify(text);
  }
  if (recent_.size() == kAgentsInGeneration) {
    older_.swap(recent_);
    recent_.clear();
  }
  return recent_.emplace(digest, std::move(agent)).first->second;
}

}  // namespace curto
