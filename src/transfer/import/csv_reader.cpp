#include <fmt/core.h>

#include "transfer/import/csv_rows.hpp"
#include "transfer/import/csv_shape.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/import/table_reader.hpp"

namespace curto::transfer {
namespace {

class CsvReader final : public TableReader {
 public:
  CsvReader(TextInput& text, CsvShape shape, const ReadOptions& options)
      : TableReader(shape.width > 1 ? "CSV" : "list of URLs", options),
        shape_(std::move(shape)),
        rows_(text, shape_.delimiter) {
    for (const std::string& note : shape_.notes) add_note(note);
  }

  Result<bool> next(Record& record) override {
    do {
      if (!rows_.next(row_)) return false;
    } while (!is_data() || take_header());
    record.line = row_.line;
    if (row_.is_broken) {
      record.label = row_.cells.front();
      record.problem = "It opens a quotation that is not closed.";
      return true;
    }
    // Its cells may have moved, or its destination be cut short.
    if (row_.cells.size() > shape_.width) {
      record.problem = fmt::format(
          "It has {} cells, and the table {} columns. A cell with the delimiter in it needs quotation marks.",
          row_.cells.size(), shape_.width);
    }
    fill(record, shape_.layout, row_.cells);
    return true;
  }

 private:
  // Files that were joined repeat their header.
  [[nodiscard]] bool is_data() const {
    const bool is_comment = row_.cells.size() == 1 && row_.cells.front().starts_with('#');
    return row_.line >= shape_.first_line && !is_comment && row_.cells != shape_.header;
  }

  // They may also differ in their columns.
  bool take_header() {
    std::optional<Layout> layout = find_sure_header(row_);
    if (!layout) return false;
    shape_.layout = std::move(*layout);
    shape_.header = row_.cells;
    shape_.width = row_.cells.size();
    if (!std::exchange(has_other_header_, true))
      add_note(fmt::format("Line {} is read as the header of another table.", row_.line));
    return true;
  }

  bool has_other_header_ = false;
  CsvShape shape_;
  CsvRows rows_;
  CsvRow row_;
};

}  // namespace

Result<std::unique_ptr<Reader>> read_csv(TextInput& text, std::string_view head, const ReadOptions& options) {
  Result<CsvShape> shape = find_csv_shape(head);
  if (!shape) return shape.error();
  return std::unique_ptr<Reader>(std::make_unique<CsvReader>(text, std::move(*shape), options));
}

}  // namespace curto::transfer
