#include "analytics/capture/click_classifier.hpp"

#include "analytics/capture/referrer.hpp"

namespace curto {
namespace {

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

std::vector<CountryCode> find_countries(const ClickChunk& chunk, VisitorProfiler& profiler) {
  std::vector<CountryCode> found;
  found.reserve(chunk.clicks().size());
  profiler.use_countries([&](Countries& countries) {
    for (const SeenClick& seen : chunk.clicks())
      found.push_back(seen.country ? seen.country : countries.find(seen.client));
  });
  return found;
}

}  // namespace

BatchWriter classify(const ClickChunk& chunk, VisitorProfiler& profiler, const VisitorKey& key,
                     FunctionRef<bool()> in_a_hurry) {
  BatchWriter batch;
  Memo<NumberedAgent> agents(chunk.texts().size());
  Memo<NameId> referrers(chunk.texts().size());
  Memo<NameId> countries(CountryCode::kCount);
  const std::vector<CountryCode> found = find_countries(chunk, profiler);

  for (auto country = found.begin(); const SeenClick& seen : chunk.clicks()) {
    const NumberedAgent& numbered = agents.get(seen.agent, [&] {
      const std::string_view text = chunk.texts()[seen.agent];
      const Agent agent = profiler.agent(text, in_a_hurry);
      Traits traits{.bot = agent.bot};
      traits.names[kDevice] = batch.name(kDevice, agent.device);
      traits.names[kBrowser] = batch.name(kBrowser, agent.browser);
      traits.names[kSystem] = batch.name(kSystem, agent.system);
      return NumberedAgent{key.digest(text), traits};
    });
    Click click{seen.link, seen.workspace, seen.domain, seen.second, numbered.traits};
    click.traits.visitor = key.mark(seen.client, numbered.digest);
    click.traits.variant = seen.variant;
    click.traits.names[kCountry] =
        countries.get(country->index(), [&] { return batch.name(kCountry, country->letters()); });
    click.traits.names[kReferrer] = referrers.get(
        seen.referrer, [&] { return batch.name(kReferrer, referrer_host(chunk.texts()[seen.referrer])); });
    batch.add(click);
    ++country;
  }
  return batch;
}

}  // namespace curto
