#pragma once

#include "store/database.hpp"

namespace curto {

// Call it after migrating. Where the database has the Citus extension, spreads the links over its workers by folded
// code. Returns whether they are distributed. Writes nothing when there is nothing to do.
Result<bool> distribute_links(Database& database);

}  // namespace curto
