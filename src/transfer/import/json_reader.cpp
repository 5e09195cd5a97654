#include <fmt/core.h>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <map>

#include "base/text.hpp"
#include "transfer/import/cells.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/import/table_reader.hpp"

namespace curto::transfer {
namespace {

namespace json = boost::json;

constexpr std::size_t kLayoutsKept = 16;

// Whether a member of an API's answer, named with its quotation marks, leads to the links.
bool holds_links(std::string_view name) {
  const std::string key = column_key(name);
  const bool is_numbered = key.starts_with("link") && parse_integer(std::string_view(key).substr(4));
  return is_numbered || key == "links" || key == "data" || key == "shorturls" || key == "items" || key == "urls";
}

std::string cell_of(const json::value& value) {
  if (value.is_null()) return {};
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_double()) return fmt::format("{}", value.get_double());
  if (!value.is_array()) return json::serialize(value);
  std::string list;
  for (const json::value& item : value.get_array()) {
    const json::value* const name = item.is_object() ? item.get_object().if_contains("name") : nullptr;
    list.append(1, kListMark).append(cell_of(name != nullptr ? *name : item));
  }
  return list;
}

// An object as a row. A member of a member is named by both.
struct FlatObject {
  void add(const json::object& object, const std::string& prefix = {}) {
    for (const auto& [name, value] : object) {
      if (names.size() == kMaxColumns) return;
      std::string path = prefix + std::string(name.substr(0, kMaxColumns));
      if (value.is_object()) {
        add(value.get_object(), path);
      } else {
        names.push_back(std::move(path));
        cells.push_back(cell_of(value));
      }
    }
  }

  std::vector<std::string> names;
  std::vector<std::string> cells;
};

// Walks the brackets around the links, and has Boost parse each link alone, so that only one is in memory.
class JsonReader final : public TableReader {
 public:
  JsonReader(TextInput& text, const ReadOptions& options) : TableReader("JSON", options), text_(text) {}

  Result<bool> next(Record& record) override {
    for (;;) {
      const int byte = skip_separators();
      if (byte == TextInput::kEnd) return finish();
      Result<bool> found = !open_.empty() && byte == open_.back().closer ? close(record) : enter(record);
      if (!found || *found) return found;
    }
  }

 private:
  struct Bracket {
    char closer = 0;
    std::int64_t line = 0;
    // An object's members that are not links.
    std::string members;
    bool is_envelope = false;
  };

  int skip_separators() {
    for (int byte = text_.peek();; byte = text_.peek()) {
      if (byte != ' ' && byte != '\n' && byte != '\t' && byte != ',') return byte;
      text_.take();
    }
  }

  [[nodiscard]] Error malformed() const { return bad_file(fmt::format("Line {} is not valid JSON.", text_.line())); }

  // Appends the value that starts here, unparsed.
  Status cut_value(std::string& out) {
    const std::int64_t line = text_.line();
    const std::size_t start = out.size();
    bool in_string = false;
    for (std::size_t depth = 0; out.size() <= kMaxRowBytes;) {
      const int byte = text_.peek();
      if (byte == TextInput::kEnd) return cut_short(line);
      const bool closes = !in_string && (byte == '}' || byte == ']');
      if (!in_string && depth == 0 && (closes || byte == ',' || byte == ':' || byte <= ' ')) {
        return out.size() > start ? Status{} : malformed();
      }
      out += static_cast<char>(text_.take());
      if (in_string && byte == '\\') out += static_cast<char>(text_.take());
      if (byte == '"') in_string = !in_string;
      if (!in_string && (byte == '{' || byte == '[')) ++depth;
      if (closes && --depth == 0) return {};
    }
    return bad_file(fmt::format("The value on line {} is larger than the limit of 1 MB, or is not closed.", line));
  }

  static Error cut_short(std::int64_t line) {
    return bad_file(fmt::format("The file ends inside the JSON that starts on line {}. It may be cut short.", line));
  }

  // These two return whether they have filled the record.
  Result<bool> enter(Record& record) {
    if (!open_.empty() && open_.back().closer == '}') {
      std::string name;
      if (const Status cut = cut_value(name); !cut) return cut.error();
      if (!name.starts_with('"') || skip_separators() != ':') return malformed();
      text_.take();
      const int byte = skip_separators();
      if ((byte != '[' && byte != '{') || !holds_links(name)) {
        std::string& members = open_.back().members;
        members.append(members.empty() ? "" : ",").append(name) += ':';
        const Status cut = cut_value(members);
        return cut ? Result<bool>(false) : cut.error();
      }
      open_.back().is_envelope = true;
    }
    const int byte = text_.peek();
    if (byte == '[' || (byte == '{' && row_depth_ != open_.size())) {
      if (open_.size() == kMaxDepth)
        return bad_file(fmt::format("Line {} is nested deeper than the limit of 32 levels.", text_.line()));
      open_.push_back({text_.take() == '[' ? ']' : '}', text_.line()});
      return false;
    }
    if (open_.empty() && byte != '{') return malformed();
    record.line = text_.line();
    row_.clear();
    if (const Status cut = cut_value(row_); !cut) return cut.error();
    return read_row(record);
  }

  Result<bool> close(Record& record) {
    text_.take();
    const Bracket closed = std::move(open_.back());
    open_.pop_back();
    if (closed.closer == ']' || closed.members.empty()) return false;
    row_ = '{' + closed.members + '}';
    if (!closed.is_envelope) {
      record.line = closed.line;
      return read_row(record);
    }
    if (!parse_row()) return malformed();
    for (std::size_t i = 0; i < flat_.names.size(); ++i) {
      const std::string key = column_key(flat_.names[i]);
      if (key != "total" && key != "statstotallinks" && key != "paginationtotalitems") continue;
      announced_ = std::max(announced_, parse_count(flat_.cells[i]).value_or(0));
    }
    const auto next_page = std::ranges::find(flat_.names, "paginationnext");
    has_next_page_ = next_page != flat_.names.end() && !flat_.cells[next_page - flat_.names.begin()].empty();
    return false;
  }

  bool parse_row() {
    json::monotonic_resource memory(buffer_.data(), buffer_.size());
    boost::system::error_code fault;
    const json::value value = json::parse(row_, fault, &memory, {.allow_trailing_commas = true});
    flat_.names.clear();
    flat_.cells.clear();
    if (value.is_object()) flat_.add(value.get_object());
    if (value.is_string()) flat_.add({{"url", value}});
    return !fault;
  }

  Result<bool> read_row(Record& record) {
    ++rows_;
    if (!parse_row()) {
      record.problem = "It is not valid JSON.";
      return true;
    }
    if (layouts_.size() > kLayoutsKept) layouts_.clear();
    const auto [known, is_new] = layouts_.try_emplace(flat_.names);
    Layout& layout = known->second;
    if (is_new) {
      // Read as a table, deleted and flagged links would go live.
      if (std::ranges::count(flat_.names, "is_alias") > 0 && std::ranges::count(flat_.names, "type") > 0) {
        return bad_file(fmt::format(
            "Line {} is part of an export of curto's. Such a file must start with the line {}, and end with {}.",
            record.line, R"({"type":"curto","version":1})", R"({"type":"end"})"));
      }
      std::vector<std::string> keys;
      std::ranges::transform(flat_.names, std::back_inserter(keys), column_key);
      layout = find_layout(keys);
    }
    if (layout[Field::destination] && !row_depth_) row_depth_ = open_.size();
    fill(record, layout, flat_.cells);
    return true;
  }

  Result<bool> finish() {
    if (!open_.empty()) return cut_short(open_.back().line);
    if (rows_ > 0 && !row_depth_) {
      return bad_file("This JSON holds no links: none of its objects has a member such as long_url, target or url.");
    }
    if (announced_ > rows_) {
      add_note(fmt::format("The file holds {} of {} links. Fetch and import the other pages too.", rows_, announced_));
    }
    if (has_next_page_) add_note("The file names a next page. Fetch and import that too.");
    announced_ = 0;
    has_next_page_ = false;
    return false;
  }

  TextInput& text_;
  std::vector<Bracket> open_;
  // Once a link has been found, every object at its depth is one.
  std::optional<std::size_t> row_depth_;
  std::string row_;
  std::array<unsigned char, 8192> buffer_{};
  FlatObject flat_;
  // By their members' names, which differ between links where an API leaves out what is empty.
  std::map<std::vector<std::string>, Layout> layouts_;
  std::int64_t rows_ = 0;
  std::int64_t announced_ = 0;
  bool has_next_page_ = false;
};

}  // namespace

std::unique_ptr<Reader> read_json(TextInput& text, const ReadOptions& options) {
  return std::make_unique<JsonReader>(text, options);
}

}  // namespace curto::transfer
