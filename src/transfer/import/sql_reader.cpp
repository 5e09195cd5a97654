#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/import/sql_tokens.hpp"
#include "transfer/import/table_reader.hpp"

namespace curto::transfer {
namespace {

using Kind = SqlTokens::Kind;

constexpr std::size_t kMaxTables = 64;
constexpr std::size_t kMaxNameBytes = 256;

// The source whose links a table of this name may hold.
const Source* source_of_table(std::string_view name) {
  const auto found = std::ranges::find_if(
      all_sources(), [&](const Source& source) { return !source.table.empty() && name.ends_with(source.table); });
  return found == all_sources().end() ? nullptr : &*found;
}

// Dumps write a column with a binary collation so.
std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2) {
    bytes += static_cast<char>(parse_integer<std::uint8_t>(digits.substr(i, 2), 16).value_or(0xFF));
  }
  return bytes;
}

// SQLite writes text with control characters as a call of unistr(), and only those are escaped.
std::string from_unistr(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool is_control = text.starts_with("\\u00") && text.size() >= 6;
    plain += is_control ? ' ' : text.front();
    text.remove_prefix(is_control ? 6 : 1 + static_cast<std::size_t>(text.starts_with("\\\\")));
  }
  return plain;
}

// Older versions write a call of replace() instead.
std::string with_spaces_for(std::string_view text, std::string_view stand_in) {
  std::string plain;
  for (std::size_t at = 0; !stand_in.empty() && (at = text.find(stand_in)) != std::string_view::npos;) {
    plain.append(text.substr(0, at)) += ' ';
    text.remove_prefix(at + stand_in.size());
  }
  return plain.append(text);
}

class SqlReader final : public TableReader {
 public:
  SqlReader(TextInput& text, const ReadOptions& options) : TableReader("SQL dump", options), tokens_(text) {}

  Result<bool> next(Record& record) override {
    while (!in_rows_ || !tokens_.is("(")) {
      if (tokens_.kind() == Kind::end) return finish();
      if (std::exchange(in_rows_, false)) skip_statement();
      read_statement();
    }
    record.line = tokens_.line();
    const std::size_t count = read_values(record);
    if (!tokens_.take(")")) return cut_short(record.line);
    tokens_.take(",");
    if (width_ != 0 && count != width_) {
      record.problem = fmt::format("It has {} values, and its table {} columns.", count, width_);
    }
    fill(record, layout_, cells_);
    return true;
  }

 private:
  static Error cut_short(std::int64_t line) {
    return bad_file(fmt::format("The file ends inside the statement on line {}. It may be cut short.", line));
  }

  Result<bool> finish() const {
    // In a table's rows, only a semicolon shows that they are all there.
    if (tokens_.was_cut_short() || in_rows_) return cut_short(tokens_.line());
    if (found_table_) return false;
    return bad_file("This SQL dump has no rows of YOURLS's table yourls_url, or of Chhoto URL's table urls.");
  }

  // A stray line with no semicolon, such as a tool's warning, must not take the next rows with it.
  void skip_statement() {
    while (tokens_.kind() != Kind::end && !tokens_.is("INSERT") && !tokens_.take(";")) tokens_.advance();
  }

  // Stops at the first row of an INSERT of links, and otherwise at the next statement.
  void read_statement() {
    if (tokens_.is("PRAGMA") || tokens_.is("BEGIN")) {
      const bool is_pragma = tokens_.is("PRAGMA");
      tokens_.advance();
      if (is_pragma || tokens_.is("TRANSACTION")) tokens_.turn_escapes_off();
    } else if (tokens_.take("CREATE") && tokens_.take("TABLE")) {
      std::ignore = tokens_.take("IF") && tokens_.take("NOT") && tokens_.take("EXISTS");
      const std::string table = read_table_name();
      if (source_of_table(table) != nullptr && tables_.size() < kMaxTables) tables_[table] = read_column_names();
    } else if (tokens_.take("INSERT") || tokens_.take("REPLACE")) {
      while (tokens_.kind() == Kind::word && !tokens_.take("INTO")) tokens_.advance();
      in_rows_ = start_rows();
      if (in_rows_) return;
    }
    skip_statement();
  }

  std::string read_table_name() {
    std::string name;
    do {
      name = to_lower(std::string_view(tokens_.text()).substr(0, kMaxNameBytes));
      tokens_.advance();
    } while (tokens_.take("."));
    return name;
  }

  // Calls `visit` on each token of a list's item, and stops at the comma or the bracket after it.
  void read_item(const auto& visit) {
    for (int depth = 0; tokens_.kind() != Kind::end; tokens_.advance()) {
      if (tokens_.kind() == Kind::mark) {
        const char mark = tokens_.text().front();
        if (depth == 0 && (mark == ',' || mark == ')')) return;
        depth += static_cast<int>(mark == '(') - static_cast<int>(mark == ')');
      }
      visit();
    }
  }

  std::vector<std::string> read_column_names() {
    std::vector<std::string> names;
    if (!tokens_.take("(")) return names;
    do {
      const bool is_index = std::ranges::any_of(
          std::to_array({"PRIMARY", "KEY", "UNIQUE", "INDEX", "CONSTRAINT", "FULLTEXT", "FOREIGN", "CHECK"}),
          [&](const char* word) { return tokens_.is(word); });
      if (!is_index && names.size() < kMaxColumns) names.push_back(column_key(tokens_.text().substr(0, kMaxNameBytes)));
      read_item([] {});
    } while (tokens_.take(","));
    tokens_.take(")");
    return names;
  }

  bool start_rows() {
    const std::string table = read_table_name();
    const Source* const source = source_of_table(table);
    if (source == nullptr) return false;
    std::vector<std::string> names = read_column_names();
    if (const auto created = tables_.find(table); names.empty() && created != tables_.end()) names = created->second;
    // SQLite writes a statement for each row.
    if (source != last_source_ || names != last_names_)
      layout_ = names.empty() ? table_layout(*source) : find_layout(names);
    last_source_ = source;
    last_names_ = std::move(names);
    width_ = last_names_.size();
    const bool has_links = layout_.source == source && (tokens_.take("VALUES") || tokens_.take("VALUE"));
    found_table_ |= has_links;
    return has_links;
  }

  std::size_t read_values(Record& record) {
    cells_.clear();
    std::size_t count = 0;
    std::size_t bytes = 0;
    do {
      tokens_.advance();
      std::string value = read_value();
      bytes += value.size();
      if (bytes > kMaxRowBytes || !is_utf8(value)) {
        record.problem =
            bytes > kMaxRowBytes ? "It is larger than the limit of 1 MB." : "It holds bytes that are not UTF-8.";
        value.clear();
      }
      if (++count <= kMaxColumns) cells_.push_back(std::move(value));
    } while (tokens_.is(","));
    return count;
  }

  std::string read_value() {
    std::string value;
    std::string function;
    std::size_t strings = 0;
    read_item([&] {
      const std::string& text = tokens_.text();
      if (tokens_.kind() != Kind::string && tokens_.kind() != Kind::quoted_name) {
        if (strings == 0 && value.size() <= kMaxRowBytes) value += text;
      } else if (strings++ == 0) {
        function = to_lower(value);
        value = text;
      } else if (function.starts_with("replace(") && strings <= 3) {
        value = with_spaces_for(value, std::string_view(text).substr(0, kMaxNameBytes));
      }
    });
    if (strings == 0 && equals_ignoring_case(value, "NULL")) return {};
    if (strings == 0 && value.starts_with("0x")) return from_hex(std::string_view(value).substr(2));
    if (function == "x") return from_hex(value);
    return function == "unistr(" ? from_unistr(value) : value;
  }

  SqlTokens tokens_;
  // The columns of each table that may hold links.
  std::map<std::string, std::vector<std::string>> tables_;
  bool found_table_ = false;
  bool in_rows_ = false;
  const Source* last_source_ = nullptr;
  std::vector<std::string> last_names_;
  Layout layout_;
  // 0 where the dump does not say.
  std::size_t width_ = 0;
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<Reader> read_sql(TextInput& text, const ReadOptions& options) {
  return std::make_unique<SqlReader>(text, options);
}

}  // namespace curto::transfer
