#pragma once

#include <functional>
#include <optional>

#include "base/periodic.hpp"
#include "model/ids.hpp"
#include "store/database.hpp"

namespace curto {

// The worker role's upkeep of the links' store: marks expired links, clears erased ones, indexes new ones for search,
// and prunes the change feed and the idempotency keys. Each goes in small steps, so no create waits long, and any
// number of nodes may do it.
class Housekeeper {
 public:
  // Told of an erased workspace, perhaps several times, before the last of its links is cleared.
  using EraseClicks = std::function<Status(WorkspaceId)>;

  Housekeeper(Database& primary, const Clock& clock, EraseClicks erase_clicks);

  // One step of each, but for the indexing. True if more is waiting.
  static Result<bool> step(Database& primary, Time now, const EraseClicks& erase_clicks);

 private:
  Periodic stepping_;
  std::optional<Periodic> indexing_;
};

}  // namespace curto
