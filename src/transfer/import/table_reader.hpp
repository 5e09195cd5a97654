#pragma once

#include <span>
#include <string>
#include <vector>

#include "transfer/import/dates.hpp"
#include "transfer/import/record.hpp"
#include "transfer/import/sources.hpp"

namespace curto::transfer {

// Starts each item of a cell that is a list already, as one in JSON is.
constexpr char kListMark = '\x1E';

// What the readers of CSV, JSON and SQL share: the way from a row of cells to a record.
class TableReader : public Reader {
 public:
  [[nodiscard]] std::string kind() const override;
  [[nodiscard]] std::vector<std::string> notes() const override;
  [[nodiscard]] Result<DateOrder> date_order() const override { return dates_.shown_order(source_->dates); }

 protected:
  TableReader(std::string_view format, const ReadOptions& options)
      : format_(format), options_(options), dates_(options.dates) {}

  // The record's line must be set. A null is an empty cell.
  void fill(Record& record, const Layout& layout, std::span<const std::string> cells);
  void add_note(std::string note) { notes_.push_back(std::move(note)); }

 private:
  std::string_view format_;
  const ReadOptions& options_;
  DateReader dates_;
  const Source* source_ = &all_sources().back();
  std::vector<std::string> notes_;
  bool assumed_passwords_ = false;
  bool doubted_passwords_ = false;
};

// Makes a destination that is only a path absolute, or gives the record a problem.
void set_destination(Record& record, std::string_view destination, const ReadOptions& options);
// Gives the record a problem if `path` is a domain's root.
void add_path(Record& record, std::string_view path);

}  // namespace curto::transfer
