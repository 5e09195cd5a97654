#include "abuse/reputation/feed_reader.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <utility>

#include "base/ip_address.hpp"
#include "base/text.hpp"
#include "model/byte_set.hpp"
#include "model/special_hosts.hpp"

namespace curto {
namespace {

constexpr std::string_view kDelimiters = ",;\t";
constexpr ByteSet kBlanks(" \t");

std::vector<std::string> csv_fields(std::string_view line, char delimiter) {
  std::vector<std::string> fields;
  const auto on_field = [](void* text, std::size_t size, void* all) {
    static_cast<std::vector<std::string>*>(all)->emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char c) { return static_cast<int>(c == ' '); });
  csv_parse(&parser, line.data(), line.size(), on_field, nullptr, &fields);
  csv_fini(&parser, on_field, nullptr, &fields);
  csv_free(&parser);
  return fields;
}

// A # begins a comment only after a blank, since in a URL it begins the fragment.
std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
}

class Reader {
 public:
  explicit Reader(FunctionRef<void(const FeedEntry&)> on_entry) : on_entry_(on_entry) {}

  Status read(std::string_view line) {
    ++line_number_;
    // Files that were joined together keep their byte-order marks.
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    const std::string_view text = trim(line);
    if (text.find_first_not_of(",;\t\" ") == std::string_view::npos || text.starts_with('#') || text.starts_with("\"#"))
      return {};
    if (summary.entries + summary.skipped == 0 &&
        (text.starts_with('<') || text.starts_with('{') || text.starts_with("[{") || text == "[")) {
      return invalid({}, "It is HTML or JSON. Use a list of URLs, a hosts file or CSV.");
    }
    const bool understood = (summary.entries == 0 && read_header(line)) || (column_ ? read_row(line) : read_bare(text));
    if (!understood && summary.skipped++ == 0) summary.first_skipped_line = line_number_;
    return summary.entries > kMaxFeedEntries ? invalid({}, "It has more than the limit of 20 million entries.")
                                             : Status{};
  }

  FeedSummary summary;

 private:
  bool read_header(std::string_view line) {
    if (line.find("://") != std::string_view::npos) return false;
    for (const char delimiter : kDelimiters) {
      const std::vector<std::string> names = csv_fields(line, delimiter);
      const auto found = std::ranges::find_if(names, [](auto& name) { return equals_ignoring_case(name, "url"); });
      if (found == names.end()) continue;
      if (names.size() > 1) column_ = static_cast<std::size_t>(found - names.begin());
      delimiter_ = delimiter;
      return true;
    }
    return false;
  }

  bool read_row(std::string_view line) {
    const std::vector<std::string> fields = csv_fields(line, delimiter_);
    return *column_ < fields.size() && add(trim(fields[*column_]));
  }

  bool read_bare(std::string_view line) {
    const std::string_view number = line.substr(0, line.find_first_not_of("0123456789."));
    const bool is_numbered =
        number.size() < line.size() && kDelimiters.find(line[number.size()]) != std::string_view::npos;
    if (line.starts_with('"') || (is_numbered && !IpAddress::parse(number))) return read_headless_row(line);
    line = without_comment(line);
    const std::string_view first = kBlanks.before_first(line);
    if (first.size() < line.size() && IpAddress::parse(first.substr(0, first.find('%')))) {
      return read_hosts(line.substr(first.size()));
    }
    return add(line.substr(0, line.find('\t')));
  }

  // URLhaus has its header in a comment. A row's later URLs are the feed's own pages about the first.
  bool read_headless_row(std::string_view line) {
    const std::size_t delimiter = line.find_first_of(kDelimiters, line.starts_with('"') ? line.find('"', 1) : 0);
    const std::vector<std::string> fields =
        csv_fields(line, delimiter == std::string_view::npos ? ',' : line[delimiter]);
    const auto url = std::ranges::find_if(
        fields, [](const std::string& field) { return field.find("://") != std::string_view::npos; });
    return url != fields.end() ? add(*url) : fields.size() == 1 && add(fields.front());
  }

  bool read_hosts(std::string_view names) {
    for (names = trim(names.substr(0, names.find('#'))); !names.empty();) {
      const std::string_view name = kBlanks.before_first(names);
      names = trim(names.substr(name.size()));
      std::optional<CanonicalUrl> url = canonical_entry(name);
      if (!url || url->path != "/") return false;
      // Such files begin with the machine's own names.
      if (!url->is_address && !is_internal_name(url->host)) emit({std::move(*url), true});
    }
    return true;
  }

  bool add(std::string_view text) {
    std::optional<CanonicalUrl> url = canonical_entry(text);
    // A lone word is a title, and no host.
    if (!url || (!url->is_address && url->host.find('.') == std::string_view::npos &&
                 text.find("://") == std::string_view::npos))
      return false;
    emit({std::move(*url)});
    return true;
  }

  void emit(const FeedEntry& entry) {
    ++summary.entries;
    on_entry_(entry);
  }

  FunctionRef<void(const FeedEntry&)> on_entry_;
  std::int64_t line_number_ = 0;
  // Set by a header row.
  std::optional<std::size_t> column_;
  char delimiter_ = ',';
};

}  // namespace

Result<FeedSummary> read_feed(NextPiece next, FunctionRef<void(const FeedEntry&)> on_entry) {
  Reader reader(on_entry);
  const Status read = read_lines(next, [&reader](std::string_view line) { return reader.read(line); });
  if (!read) return read.error();
  const FeedSummary& summary = reader.summary;
  if (summary.entries > 0 || summary.skipped == 0) return summary;
  return invalid({}, fmt::format("It has no entry: line {} is no URL, host or row of CSV with a column url.",
                                 summary.first_skipped_line));
}

Result<FeedSummary> read_feed(std::string_view bytes, FunctionRef<void(const FeedEntry&)> on_entry) {
  const auto next = [&bytes] { return std::exchange(bytes, {}); };
  return read_feed(NextPiece(next), on_entry);
}

}  // namespace curto
