#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/import/read_options.hpp"

// The shorteners whose files are tables, be they CSV, JSON or SQL. Each is described, and none has code of its own.
namespace curto::transfer {

// What a column can mean.
enum class Field : std::uint8_t {
  destination,
  code,        // as it is
  path,        // a code, percent-encoded or between slashes
  short_url,   // gives the code and the domain, where no other column does
  custom_url,  // further short URLs, of which the first is the one to show
  other_paths,
  domain,
  title,
  tags,
  created_at,
  starts_at,
  expires_at,
  clicks,
  max_clicks,
  status,
  is_banned,
  password,         // in clear
  unsure_password,  // a password, a hash of one, or yes and no
  has_password,     // yes or no
  has_rules,
  redirect_type,
  forward_query,
  forward_path,
  some_url,  // the destination, or else the short URL
};
constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::some_url) + 1;

// Columns are named as column_key() gives them, with spaces between.
struct Columns {
  Field field;
  // The best first. A closing * matches any ending.
  std::string_view names;
};

struct Source {
  std::string_view name;
  // A table is this source's if it has all the columns of one of these, which | separates.
  std::string_view recognised_by;
  // Where they differ from the names that all sources share.
  std::vector<Columns> columns;
  // In an SQL dump, how the table's name ends, and its columns where the dump or a CSV file does not name them.
  std::string_view table;
  std::string_view table_columns;

  DateOrder dates = DateOrder::unknown;
  // The first of these that a cell holds is what parts its tags.
  std::string_view tag_separators = "|,;";
  // Its links can have passwords, and its files need not say which.
  bool hides_passwords = false;
  // It puts an apostrophe before a cell that a spreadsheet would run.
  bool escapes_formulas = false;
  // It may be installed in a folder, and its codes have no slash.
  bool code_is_last_segment = false;
  bool has_curto_statuses = false;
  // For the report.
  std::string_view warning;
};

// The last is the plain spreadsheet, which any table fits.
std::span<const Source> all_sources();

// Only its letters and digits, in lower case.
std::string column_key(std::string_view name);

// Which of a table's columns holds each field.
struct Layout {
  const Source* source = &all_sources().back();
  std::array<std::optional<std::size_t>, kFieldCount> columns{};
  // Further columns of the fields that can keep a link from going live. Any one of them does.
  std::vector<std::pair<Field, std::size_t>> guards;

  std::optional<std::size_t>& operator[](Field field) { return columns.at(static_cast<std::size_t>(field)); }
  const std::optional<std::size_t>& operator[](Field field) const {
    return columns.at(static_cast<std::size_t>(field));
  }
  [[nodiscard]] bool uses(std::size_t column) const;
  [[nodiscard]] std::size_t known_columns() const;
};

// `keys` come from column_key().
Layout find_layout(std::span<const std::string> keys);
Layout layout_of(const Source& source, std::span<const std::string> keys);
// For the source's table_columns.
Layout table_layout(const Source& source);

}  // namespace curto::transfer
