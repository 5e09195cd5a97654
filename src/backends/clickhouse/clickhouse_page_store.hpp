#pragma once

#include <memory>
#include <string>

#include "base/time.hpp"
#include "store/page_store.hpp"

namespace curto {

// Pages in ClickHouse 18.16 or later, in one table with a partition for each run. It makes the table if it is absent.
// A server that refuses that is an error, but one that is down is not: redirects must be able to start without it.
// See ClickHouseClient for the form of `url`.
Result<std::unique_ptr<PageStore>> open_clickhouse_page_store(const std::string& url, const Clock& clock);

}  // namespace curto
