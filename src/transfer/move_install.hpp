#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "store/database.hpp"

namespace curto {

struct MovedTable {
  std::string name;
  std::int64_t rows = 0;
};

// Fails if a curto has used `target`, which has the links' schema.
Status check_unused(Database& target);

// Copies the SQLite files of a one-machine install into an unused PostgreSQL database, in one transaction, and checks
// the count of each table. The target must have the migrations of every source. Each table and column that both sides
// have is taken, so a new one needs no change here.
Result<std::vector<MovedTable>> move_install(std::span<Database* const> sources, Database& target);

}  // namespace curto
