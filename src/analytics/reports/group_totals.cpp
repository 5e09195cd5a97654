#include "analytics/reports/group_totals.hpp"

#include <algorithm>

#include "analytics/reports/snapshot.hpp"

namespace curto {

Status add_to_groups(RunStore store, WorkspaceId workspace, std::vector<GroupMember> members,
                     std::span<GroupTotals> groups) {
  if (members.empty()) return {};
  std::ranges::sort(members, {}, &GroupMember::link);
  std::vector<Subject> subjects;
  for (const GroupMember& member : members) {
    if (subjects.empty() || subjects.back() != link_subject(member.link)) subjects.push_back(link_subject(member.link));
  }
  const std::vector<GroupTotals> before(groups.begin(), groups.end());
  return Snapshot::use(store, std::array{Grain::fresh, Grain::total}, [&](Snapshot& snapshot) {
    std::ranges::copy(before, groups.begin());
    return snapshot.read(workspace, subjects, {Span{}}, PageParts::counts, [&](const CellKey& key, const Cell& cell) {
      for (const GroupMember& member :
           std::ranges::equal_range(members, link_of(key.subject), {}, &GroupMember::link)) {
        groups[member.group].clicks += cell.clicks;
        groups[member.group].bots += cell.bots;
      }
    });
  });
}

}  // namespace curto
