#include "backends/postgres/postgres_values.hpp"

#include <endian.h>
#include <fmt/core.h>

#include "backends/postgres/libpq.hpp"

namespace curto {
namespace {

// From the pg_type catalogue, where they never change.
constexpr Oid kBoolean = 16;
constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kSmallint = 21;
constexpr Oid kInteger = 23;
constexpr Oid kText = 25;

}  // namespace

PostgresParams::PostgresParams(std::span<const Param> params)
    : types(params.size()),
      values(params.size()),
      lengths(params.size()),
      formats(params.size(), 1),
      big_endian_numbers(params.size()) {
  for (std::size_t i = 0; i < params.size(); ++i) {
    const auto set = [&](Oid type, std::string_view bytes) {
      types[i] = type;
      values[i] = bytes.empty() ? "" : bytes.data();  // a null pointer would mean NULL
      lengths[i] = static_cast<int>(bytes.size());
    };
    const Param::Value& value = params[i].value();
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      big_endian_numbers[i] = htobe64(*number);
      set(kBigint, {reinterpret_cast<const char*>(&big_endian_numbers[i]), sizeof *number});
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      set(kText, *text);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      set(kBytea, blob->bytes);
    }
  }
}

bool PostgresRow::is_null(int column) const { return PQgetisnull(result_, row_, column) != 0; }

std::int64_t PostgresRow::integer(int column) const {
  if (is_null(column)) return 0;
  const Oid type = PQftype(result_, column);
  if (type != kBigint && type != kInteger && type != kSmallint && type != kBoolean) {
    throw DatabaseError(DatabaseError::Scope::statement,
                        fmt::format("the column {} is no integer: CAST it AS BIGINT", PQfname(result_, column)));
  }
  const std::string_view bytes = text(column);
  std::uint64_t bits = static_cast<signed char>(bytes.front()) < 0 ? ~std::uint64_t{0} : 0;
  for (const char byte : bytes) bits = (bits << 8U) | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(bits);
}

std::string_view PostgresRow::text(int column) const {
  return {PQgetvalue(result_, row_, column), static_cast<std::size_t>(PQgetlength(result_, row_, column))};
}

}  // namespace curto
