#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

struct pg_conn;

namespace curto {

struct ClosePostgres {
  void operator()(pg_conn* handle) const;
};
using PostgresHandle = std::unique_ptr<pg_conn, ClosePostgres>;

// libpq's settings for one host.
using PostgresHost = std::map<std::string, std::string>;

// One entry for each host of `url`, in the order to try them. Errors quote no part of the URL.
Result<std::vector<PostgresHost>> parse_postgres_url(const std::string& url, const std::string& setting,
                                                     bool needs_primary);

struct PostgresArrival {
  PostgresHandle handle;
  std::size_t host;
};

// Connects to the first host that accepts, beginning with `first`. libpq would wait on a frozen host for ever, so a
// host that is slow to answer is raced against the next one.
Result<PostgresArrival> connect_to_any(const std::vector<PostgresHost>& hosts, std::size_t first, Duration timeout,
                                       const std::string& setting);

// libpq's last error, on one line.
std::string last_postgres_error(const pg_conn* handle);

}  // namespace curto
