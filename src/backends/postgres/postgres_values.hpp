#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "store/database.hpp"

struct pg_result;

// Parameters and rows in PostgreSQL's binary format.
namespace curto {

// The arrays that libpq takes. They borrow the parameters' text.
struct PostgresParams {
  explicit PostgresParams(std::span<const Param> params);
  PostgresParams(const PostgresParams&) = delete;
  PostgresParams& operator=(const PostgresParams&) = delete;

  // 0 for NULL.
  std::vector<unsigned> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  std::vector<std::uint64_t> big_endian_numbers;
};

class PostgresRow final : public Row {
 public:
  PostgresRow(const pg_result* result, int row) : result_(result), row_(row) {}

  [[nodiscard]] bool is_null(int column) const override;
  [[nodiscard]] std::int64_t integer(int column) const override;
  [[nodiscard]] std::string_view text(int column) const override;

 private:
  const pg_result* result_;
  int row_;
};

}  // namespace curto
