#include <fmt/core.h>

#include "base/text.hpp"
#include "transfer/import/cells.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/import/table_reader.hpp"

namespace curto::transfer {
namespace {

constexpr std::size_t kMaxWords = 4;

bool is_space(int byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }

// The text that a pattern such as ^/a\.b$ matches, if there is only one. It may allow a closing slash.
std::optional<std::string> literal_of(std::string_view pattern) {
  if (pattern.starts_with('*')) pattern.remove_prefix(1);
  if (pattern.size() < 2 || !pattern.starts_with('^') || !pattern.ends_with('$')) return std::nullopt;
  pattern = pattern.substr(1, pattern.size() - 2);
  if (pattern.ends_with("/?")) pattern.remove_suffix(2);
  std::string literal;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const bool escaped = pattern[i] == '\\';
    if (escaped) ++i;
    if (escaped && (i == pattern.size() || is_letter(pattern[i]) || is_digit(pattern[i]))) return std::nullopt;
    if (!escaped && std::string_view("^$.|?*+()[]{}").find(pattern[i]) != std::string_view::npos) return std::nullopt;
    literal += pattern[i];
  }
  return literal;
}

// nginx has no escape for a dollar sign, so people define a variable that holds one.
std::optional<std::string> without_variables(std::string_view value) {
  std::string plain;
  while (value.find('$') != std::string_view::npos) {
    plain.append(take_until(value, '$')) += '$';
    const std::string_view name = take_until(value, '}');
    if (name != "{dollar" && name != "{curto_dollar") return std::nullopt;
  }
  return plain.append(value);
}

class NginxReader final : public Reader {
 public:
  NginxReader(TextInput& text, const ReadOptions& options) : text_(text), options_(options) {}

  Result<bool> next(Record& record) override {
    for (;;) {
      const Result<int> closer = read_directive();
      if (!closer) return closer.error();
      if (*closer == TextInput::kEnd) return false;
      if (*closer == '{') blocks_.push_back(opens_map() ? words_[1] : "");
      if (*closer == '}') blocks_.pop_back();
      if (*closer != ';' || !is_entry()) continue;
      record.line = line_;
      record.label = words_[0];
      record.problem = read_entry(record);
      return true;
    }
  }

  [[nodiscard]] std::string kind() const override { return "nginx map"; }
  [[nodiscard]] std::vector<std::string> notes() const override {
    return {"A map does not hold the status of its redirects, so these links answer with 302."};
  }

 private:
  // Fills words_, and gives the mark that ends them.
  Result<int> read_directive() {
    words_.clear();
    for (;;) {
      const int byte = text_.take();
      if (is_space(byte)) continue;
      if (words_.empty()) line_ = text_.line();
      if (byte == '#') {
        while (text_.peek() != '\n' && text_.take() != TextInput::kEnd) {
        }
      } else if (byte == TextInput::kEnd || byte == '}') {
        if (!words_.empty()) return bad_file(fmt::format("The entry on line {} does not end with a semicolon.", line_));
        if (blocks_.empty() == (byte == '}'))
          return bad_file(fmt::format("The braces do not match on line {}.", line_));
        return byte;
      } else if (byte == ';' || byte == '{') {
        if (blocks_.size() > kMaxDepth)
          return bad_file(fmt::format("Line {} is nested deeper than the limit of 32 levels.", line_));
        return byte;
      } else if (const Status read = read_word(byte); !read) {
        return read.error();
      }
    }
  }

  Status read_word(int first) {
    const bool is_quoted = first == '"' || first == '\'';
    std::string word;
    int byte = is_quoted ? text_.take() : first;
    for (; !is_quoted || byte != first; byte = text_.take()) {
      if (byte == TextInput::kEnd || word.size() > kMaxRowBytes) {
        return bad_file(fmt::format("The entry on line {} is not closed, or is larger than the limit of 1 MB.", line_));
      }
      const int after = text_.peek();
      word += static_cast<char>(byte == '\\' && (after == '"' || after == '\'' || after == '\\') ? text_.take() : byte);
      const int next = text_.peek();
      const bool ends = is_space(next) || next == ';' || next == TextInput::kEnd || (next == '{' && byte != '$');
      if (!is_quoted && ends) break;
    }
    if (words_.size() < kMaxWords) words_.push_back(std::move(word));
    return {};
  }

  // curto's own export has further maps, which help the one that holds the links.
  [[nodiscard]] bool opens_map() const {
    return words_.size() == 3 && words_[0] == "map" &&
           (words_[2] == "$curto_destination" || !words_[2].starts_with("$curto_"));
  }

  // Outside a map there may be a whole configuration, or the bare entries of a file that a map includes.
  [[nodiscard]] bool is_entry() const {
    if (words_.empty() || words_[0] == "default" || words_[0] == "hostnames" || words_[0] == "volatile") return false;
    if (blocks_.empty()) return words_[0] == "include" || words_[0].find_first_of("/~") != std::string::npos;
    return blocks_.back().find("uri") != std::string::npos;
  }

  // Returns what is wrong with it.
  std::string read_entry(Record& record) const {
    if (words_.size() != 2) return "It is not a path and a destination. A semicolon may be missing.";
    if (words_[0] == "include")
      return fmt::format("It includes the file {}. Import that by itself.", in_quotes(words_[1]));
    std::string_view value = words_[1];
    record.link.settings.destination = value;
    const std::optional<std::string> key =
        words_[0].starts_with('~') ? literal_of(std::string_view(words_[0]).substr(1)) : words_[0];
    if (!key) return "It is a regular expression, and a code is one path.";

    std::string_view path = *key;
    const std::string_view variable = blocks_.empty() ? "" : std::string_view(blocks_.back());
    const bool is_decoded =
        variable.find("uri") != std::string_view::npos && variable.find("request_uri") == std::string_view::npos;
    if (!is_decoded && path.find('?') != std::string_view::npos)
      return "It matches a query, and a code is only a path.";
    if (const std::size_t scheme = path.find("://"); !path.starts_with('/') && scheme != std::string_view::npos) {
      path.remove_prefix(scheme + 3);
    }
    if (path.find('/') == std::string_view::npos) return "Its key is not a path.";
    record.domain = take_until(path, '/');
    std::string encoded;
    percent_encode(path, [&](char c) { return c != '%' || !is_decoded; }, encoded);
    add_path(record, encoded);

    record.link.settings.forward_query = false;
    for (const std::string_view query :
         {"$is_args$args", "${is_args}${args}", "$is_args$query_string", "$curto_and_args"}) {
      if (!value.ends_with(query)) continue;
      value.remove_suffix(query.size());
      record.link.settings.forward_query = true;
    }
    const std::optional<std::string> destination = without_variables(value);
    if (!destination) return "Its destination holds one of nginx's variables.";
    set_destination(record, *destination, options_);
    return record.problem;
  }

  TextInput& text_;
  const ReadOptions& options_;
  // For each block that is open: what it maps, if it is a map.
  std::vector<std::string> blocks_;
  std::vector<std::string> words_;
  std::int64_t line_ = 0;
};

}  // namespace

std::unique_ptr<Reader> read_nginx_map(TextInput& text, const ReadOptions& options) {
  return std::make_unique<NginxReader>(text, options);
}

}  // namespace curto::transfer
