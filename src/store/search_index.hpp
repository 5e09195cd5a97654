#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/ids.hpp"
#include "store/database.hpp"

// SQLite's trigram index of links, which the first migration describes. What it gives has yet to be checked.
namespace curto::search_index {

// The query for a workspace's links that may have all of `words`. Nothing if the index cannot narrow them down.
std::optional<std::string> match(Connection& connection, WorkspaceId workspace, std::span<const std::string> words);

// What follows FROM for the rows of the query $1, from about row $2 to about row $3, and the index's own order of them.
constexpr std::string_view kMatchingRows =
    "search_index CROSS JOIN links NOT INDEXED ON row_id BETWEEN search_index.rowid * 4 AND search_index.rowid * 4 + 3 "
    "WHERE search_index MATCH $1 AND search_index.rowid >= $2 / 4 AND search_index.rowid <= $3 / 4";
constexpr std::string_view kLastRowsFirst = "ORDER BY search_index.rowid DESC";
// The same for the rows that it does not have yet.
constexpr std::string_view kWaitingRows = "links NOT INDEXED WHERE row_id > (SELECT MAX(last_row) FROM search_strides)";

// A row up to which all links are older than `time`.
std::int64_t last_row_before(Connection& connection, Time time);

// Adds some of the waiting rows. True if many more are waiting.
Result<bool> add_new_links(Database& database);

}  // namespace curto::search_index
