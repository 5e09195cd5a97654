#pragma once

#include <memory>

#include "store/database.hpp"
#include "store/page_store.hpp"

namespace curto {

// Pages in SQLite or PostgreSQL, with a table for each shelf.
std::unique_ptr<PageStore> make_sql_page_store(Database& database);

// Makes in `target` the table of each shelf that `sqlite` has, so that the pages can be copied.
Status make_same_shelves(Database& sqlite, Database& target);

}  // namespace curto
