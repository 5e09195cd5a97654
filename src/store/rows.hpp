#pragma once

#include <optional>
#include <vector>

#include "model/principal.hpp"
#include "store/database.hpp"

namespace curto {

// What `read` makes of each row.
template <typename Read>
auto query_all(Connection& connection, std::string_view sql, Params params, const Read& read) {
  std::vector<std::invoke_result_t<Read, const Row&>> values;
  connection.query(sql, params, [&](const Row& row) { values.push_back(read(row)); });
  return values;
}

// For a statement that gives one row at most.
template <typename Read>
auto query_one(Connection& connection, std::string_view sql, Params params, const Read& read) {
  std::optional<std::invoke_result_t<Read, const Row&>> value;
  connection.query(sql, params, [&](const Row& row) { value.emplace(read(row)); });
  return value;
}

inline std::optional<std::int64_t> optional_integer(const Row& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.integer(column));
}

inline Role read_role(const Row& row, int column) { return parse_role(row.text(column)).value_or(Role::viewer); }

}  // namespace curto
