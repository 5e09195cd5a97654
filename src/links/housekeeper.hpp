#pragma once

#include "base/periodic.hpp"
#include "store/database.hpp"

namespace curto {

// The worker role's upkeep of the links' store: marks expired links, indexes new ones for search, and prunes the change
// feed and the idempotency keys. Each goes in small steps, so no create waits long, and any number of nodes may do it.
class Housekeeper {
 public:
  Housekeeper(Database& primary, const Clock& clock);

  // One step of each. True if more is waiting.
  static Result<bool> step(Database& primary, Time now);

 private:
  Periodic task_;
};

}  // namespace curto
