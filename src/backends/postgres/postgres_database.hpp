#pragma once

#include <memory>
#include <string>

#include "store/database.hpp"

namespace curto {

struct PostgresOptions {
  // A libpq URL. It may list several hosts.
  std::string url;
  // The setting that messages blame, such as "database".
  std::string setting;
  // The most that are open at once. They are opened on demand.
  unsigned connections = 1;
  // For one statement, for making a connection, and for waiting for a free one.
  Duration timeout{5'000};
  // Pass over standbys, unless the URL has its own target_session_attrs.
  bool needs_primary = true;
  // Open even if no host can be reached now. Calls then fail until one can.
  bool may_be_down = false;
};

// Connects once, to check. An error names the setting and never holds the password. It is `invalid` when trying again
// cannot help (the URL, the user, the password, the database's name or encoding), and `unavailable` when it may.
//
// Where PostgreSQL is stricter than SQLite:
// - Parameters are BIGINT, TEXT or BYTEA, by their value. A NULL takes its type from its first use, so write
//   `name = $1 OR $1 IS NULL` in that order.
// - A query's rows are all in memory before the first callback, so read a large table in pages.
// - The server ends a write that sends nothing for five seconds, so that a frozen node cannot hold its locks.
Result<std::unique_ptr<Database>> open_postgres(const PostgresOptions& options, const Clock& clock);

}  // namespace curto
