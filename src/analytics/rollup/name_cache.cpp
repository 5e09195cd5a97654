#include "analytics/rollup/name_cache.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <map>

#include "analytics/runs/names.hpp"

namespace curto {
namespace {

constexpr std::size_t kNamesKept = 12'000;

}  // namespace

Status NameCache::renumber(std::span<const BatchView> batches, std::span<Click> clicks, Time now) {
  for (NameNumbers& known : known_) {
    if (known.size() > kNamesKept) known.clear();
  }
  if (Status status = learn(batches, clicks, now); !status) return status;
  for (const BatchView& batch : batches) {
    ByDimension<std::vector<NameId>> ids;
    for (const Dimension dimension : kDimensions) {
      for (const std::string_view name : batch.names(dimension)) {
        const auto found = known_[dimension].find(name);
        const NameId missing = name.empty() ? kNoName : kOtherNames;
        ids[dimension].push_back(found == known_[dimension].end() ? missing : found->second);
      }
    }
    for (Click& click : clicks.first(batch.size())) {
      auto& names = click.traits.names;
      for (const Dimension dimension : kDimensions) names[dimension] = ids[dimension][names[dimension]];
    }
    clicks = clicks.subspan(batch.size());
  }
  return {};
}

Status NameCache::learn(std::span<const BatchView> batches, std::span<const Click> clicks, Time now) {
  std::vector<WantedName> wanted;
  for (const Dimension dimension : kDimensions) {
    boost::unordered_flat_set<std::string_view, TextHash> asked;
    // A flood of made-up names costs a bounded number of look-ups, and crowds out only its own workspace's.
    std::map<WorkspaceId, std::int64_t> asked_by;
    std::size_t start = 0;
    for (const BatchView& batch : batches) {
      const std::span<const Click> own = clicks.subspan(std::exchange(start, start + batch.size()), batch.size());
      std::vector<bool> unknown;
      for (const std::string_view name : batch.names(dimension)) {
        unknown.push_back(!name.empty() && !known_[dimension].contains(name));
      }
      if (std::ranges::none_of(unknown, std::identity{})) continue;
      for (const Click& click : own) {
        const NameId number = click.traits.names[dimension];
        if (!unknown[number] || asked_by[click.workspace] >= kNewNamesInDay) continue;
        unknown[number] = false;
        const std::string_view name = batch.names(dimension)[number];
        if (!asked.insert(name).second) continue;
        ++asked_by[click.workspace];
        wanted.push_back({click.workspace, dimension, name});
      }
    }
  }
  if (wanted.empty()) return {};
  const Result<std::vector<NameId>> ids = number_names(database_, wanted, now);
  if (!ids) return ids.error();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if ((*ids)[i] != kOtherNames) known_[wanted[i].dimension].emplace(wanted[i].name, (*ids)[i]);
  }
  return {};
}

}  // namespace curto
