#pragma once

#include "model/ids.hpp"
#include "store/database.hpp"

// Changes to links that nobody asks for. Each does a small step, and returns true if there may be more to do.
namespace curto::link_upkeep {

// Marks active links that are past their expiry or have used up their click limit.
Result<bool> mark_expired(Database& database, Time now);

// Leaves nothing of an erased workspace's links but their codes, which stay as tombstones.
// No step is taken until `first` has succeeded.
Result<bool> clear_erased(Database& database, Time now, FunctionRef<Status(WorkspaceId)> first);

}  // namespace curto::link_upkeep
