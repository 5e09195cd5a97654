#pragma once

#include <memory>

#include "base/time.hpp"
#include "store/click_log.hpp"
#include "store/database.hpp"
#include "store/migrations.hpp"

namespace curto {

// The click log's tables and the visitor key.
constexpr Schema kClickLogSchema{"click log", "analytics/log/migrations/"};

// The click log as a table, on SQLite or PostgreSQL.
std::unique_ptr<ClickLog> make_database_click_log(Database& database, const Clock& clock);

}  // namespace curto
