#include <fmt/core.h>

#include "base/text.hpp"
#include "transfer/import/cells.hpp"
#include "transfer/import/readers.hpp"
#include "transfer/import/table_reader.hpp"

namespace curto::transfer {
namespace {

// Returns what is wrong with them.
std::string read_conditions(Record& record, std::span<const std::string_view> words) {
  record.link.settings.redirect_type = 301;
  for (std::string_view word : words) {
    if (word.ends_with('!')) word.remove_suffix(1);
    if (const auto status = parse_integer<int>(word)) {
      if (*status != 303 && !parse_redirect_type(*status))
        return fmt::format("The status {} is not a redirect.", *status);
      record.link.settings.redirect_type = *status == 303 ? 302 : *status;
    } else if (to_lower(word).starts_with("role=")) {
      record.lost_protection = true;
    } else {
      return fmt::format("It holds only under the condition {}.", in_quotes(word));
    }
  }
  return {};
}

class RedirectRulesReader final : public Reader {
 public:
  RedirectRulesReader(TextInput& text, const ReadOptions& options) : text_(text), options_(options) {}

  Result<bool> next(Record& record) override {
    std::vector<std::string_view> words;
    while (words.empty()) {
      record.line = text_.line();
      if (!text_.take_line(line_)) return false;
      std::ranges::replace(line_, '\t', ' ');
      words = split_list(line_, ' ');
      std::ranges::transform(words, words.begin(), trim_cell);
      std::erase(words, "");
      words.erase(std::ranges::find_if(words, [](std::string_view word) { return word.starts_with('#'); }),
                  words.end());
    }
    record.label = words[0];
    record.problem = read_rule(record, words);
    return true;
  }

  [[nodiscard]] std::string kind() const override { return "_redirects"; }

 private:
  std::string read_rule(Record& record, std::span<const std::string_view> words) const {
    if (words.size() < 2) return "It has no destination.";
    const auto [host, path] = split_short_url(words[0]);
    const std::size_t equals = words[1].find('=');
    if (words[0].find('?') != std::string_view::npos || equals < words[1].find('/')) {
      return "It matches a query, and a code is only a path.";
    }
    record.link.settings.destination = words[1];
    if (path.find('*') != std::string_view::npos || path.starts_with(':') ||
        path.find("/:") != std::string_view::npos) {
      return "It is a pattern, and a code is one path.";
    }
    if (std::string problem = read_conditions(record, words.subspan(2)); !problem.empty()) return problem;
    record.domain = host;
    add_path(record, path);
    set_destination(record, words[1], options_);
    return record.problem;
  }

  TextInput& text_;
  const ReadOptions& options_;
  std::string line_;
};

}  // namespace

std::unique_ptr<Reader> read_redirect_rules(TextInput& text, const ReadOptions& options) {
  return std::make_unique<RedirectRulesReader>(text, options);
}

}  // namespace curto::transfer
