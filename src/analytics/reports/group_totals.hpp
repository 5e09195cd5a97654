#pragma once

#include <span>

#include "analytics/runs/ledger.hpp"
#include "model/ids.hpp"

namespace curto {

struct GroupMember {
  LinkId link = 0;
  std::size_t group = 0;
};

struct GroupTotals {
  std::int64_t clicks = 0;
  std::int64_t bots = 0;
};

// Adds each link's clicks of all time to each group that it is in. It reads the statistics once for all groups.
Status add_to_groups(RunStore store, WorkspaceId workspace, std::vector<GroupMember> members,
                     std::span<GroupTotals> groups);

}  // namespace curto
