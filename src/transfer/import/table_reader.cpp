#include "transfer/import/table_reader.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "transfer/import/cells.hpp"
#include "transfer/import/text_input.hpp"

namespace curto::transfer {
namespace {

// No link has more tags or codes, so there is no need to hold more to refuse it.
constexpr std::size_t kMaxItems = 1000;

void refuse(Record& record, std::string problem) {
  if (record.problem.empty()) record.problem = std::move(problem);
}

// One row's cells, by what they mean.
class Row {
 public:
  Row(Record& record, const Layout& layout, std::span<const std::string> cells)
      : record_(record), layout_(layout), cells_(cells) {}

  [[nodiscard]] std::string_view raw(Field field) const {
    const std::optional<std::size_t>& column = layout_[field];
    return column && *column < cells_.size() ? std::string_view(cells_[*column]) : std::string_view{};
  }

  std::string_view operator[](Field field) const {
    std::string_view text = raw(field);
    if (text.empty()) return text;
    text = trim_cell(text);
    const bool escaped = layout_.source->escapes_formulas && text.size() > 1 && text.front() == '\'' &&
                         std::string_view("=+-@").find(text[1]) != std::string_view::npos;
    return text.substr(escaped ? 1 : 0);
  }

  [[nodiscard]] std::vector<std::string_view> list(Field field, std::string_view separators) const {
    const std::string_view text = (*this)[field];
    const auto* const found = std::ranges::find_if(
        separators, [&](char separator) { return text.find(separator) != std::string_view::npos; });
    std::vector<std::string_view> items =
        split_list(text, text.starts_with(kListMark) || found == separators.end() ? kListMark : *found);
    items.resize(std::min(items.size(), kMaxItems));
    return items;
  }

  // Those that are not empty, of all the field's columns.
  [[nodiscard]] std::vector<std::string_view> all(Field field) const {
    std::vector<std::string_view> texts;
    const auto add = [&](std::string_view text) {
      if (!text.empty()) texts.push_back(text);
    };
    add((*this)[field]);
    for (const auto& [guarded, column] : layout_.guards) {
      if (guarded == field && column < cells_.size()) add(trim_cell(cells_[column]));
    }
    return texts;
  }

  // Anything but a plain no counts as yes.
  [[nodiscard]] bool is_set(Field field) const {
    return std::ranges::any_of(all(field), [](std::string_view text) { return parse_flag(text).value_or(true); });
  }

  [[nodiscard]] std::optional<std::int64_t> count(Field field, std::string_view what) const {
    const std::string_view text = (*this)[field];
    const std::optional<std::int64_t> number = parse_count(text);
    if (!number && !is_blank(text)) refuse(record_, fmt::format("{} is not {}.", in_quotes(text), what));
    return number;
  }

  [[nodiscard]] bool flag(Field field, bool fallback) const {
    const std::string_view text = (*this)[field];
    if (text.empty()) return fallback;
    const std::optional<bool> value = parse_flag(text);
    if (!value) refuse(record_, fmt::format("{} is neither true nor false.", in_quotes(text)));
    return value.value_or(fallback);
  }

 private:
  Record& record_;
  const Layout& layout_;
  std::span<const std::string> cells_;
};

void add_short_url(Record& record, std::string_view text, const Source& source) {
  auto [host, path] = split_short_url(text);
  if (source.code_is_last_segment) path.remove_prefix(path.rfind('/') + 1);
  if (record.codes.empty() && record.domain.empty()) record.domain = host;
  add_path(record, path);
  if (record.codes.size() > 1 && !host.empty() && host != record.domain) record.codes.back().domain = host;
}

void read_names(Record& record, const Row& row, const Source& source) {
  const std::string_view short_url = row[Field::short_url];
  const std::vector<std::string_view> custom_urls = row.list(Field::custom_url, ",|; \n");
  std::string_view code = row[Field::code];
  const std::string_view path = row[Field::path];
  record.domain = row[Field::domain];
  for (const std::string_view label : {custom_urls.empty() ? "" : custom_urls.front(), short_url, code, path}) {
    if (record.label.empty()) record.label = label;
  }

  for (const std::string_view url : custom_urls) add_short_url(record, url, source);
  if (code.starts_with("https://") || code.starts_with("http://")) {
    add_short_url(record, code, source);
  } else if (!code.empty()) {
    if (code.size() > 1 && code.front() == '/') code.remove_prefix(1);
    record.codes.push_back({std::string(code)});
  } else if (!path.empty()) {
    add_short_url(record,
                  path.find("://") == std::string_view::npos && !path.starts_with('/') ? "/" + std::string(path) : path,
                  source);
  } else if (!short_url.empty()) {
    add_short_url(record, short_url, source);
  }
  if (record.domain.empty()) record.domain = split_short_url(short_url).host;
  for (const std::string_view other : row.list(Field::other_paths, " "))
    record.codes.push_back({percent_decode(other)});
}

void read_status(Record& record, std::string_view text, const Source& source) {
  Link& link = record.link;
  const std::string status = to_lower(text);
  const std::optional<LinkStatus> known = source.has_curto_statuses ? parse_link_status(status) : std::nullopt;
  const bool is_live = status == "active" || status == "archived" || status == "enabled" || status == "live" ||
                       parse_flag(status).value_or(false);
  if (const auto number = parse_integer(status); number && parse_redirect_type(*number)) {
    link.settings.redirect_type = static_cast<int>(*number);
  } else if (known) {
    if (link.status == LinkStatus::active) link.status = *known;
  } else if (!is_live) {
    link.status = LinkStatus::disabled;
    record.notes.push_back(fmt::format("Disabled, since its status is {}.", in_quotes(text)));
  }
}

void read_state(Record& record, const Row& row, const Source& source) {
  for (const std::string_view text : row.all(Field::status)) read_status(record, text, source);
  if (row.is_set(Field::is_banned)) {
    record.link.status = LinkStatus::disabled;
    record.notes.emplace_back("Disabled, since it was banned, deleted or switched off.");
  }
  if (row.is_set(Field::has_rules)) {
    record.notes.emplace_back("Its redirect rules are not imported: every visitor goes to this destination.");
  }
}

void read_numbers(Record& record, const Row& row) {
  Link& link = record.link;
  LinkSettings& settings = link.settings;
  link.imported_clicks = row.count(Field::clicks, "a number of clicks").value_or(0);
  if (const auto limit = row.count(Field::max_clicks, "a click limit"); limit && *limit > 0) {
    settings.max_clicks = limit;
    link.spent_clicks = std::min(link.imported_clicks, *limit);
  }
  if (const auto type = row.count(Field::redirect_type, "a redirect type")) {
    settings.redirect_type = static_cast<int>(std::min<std::int64_t>(*type, INT32_MAX));
  }
  settings.forward_query = row.flag(Field::forward_query, settings.forward_query);
  settings.forward_path = row.flag(Field::forward_path, settings.forward_path);
}

}  // namespace

std::string TableReader::kind() const {
  return source_ == &all_sources().back() ? std::string(format_) : fmt::format("{} {}", source_->name, format_);
}

std::vector<std::string> TableReader::notes() const {
  std::vector<std::string> notes = notes_;
  if (!source_->warning.empty()) notes.emplace_back(source_->warning);
  if (assumed_passwords_) {
    notes.push_back(
        fmt::format("This file of {}'s does not say which links had a password, so they arrive disabled. "
                    "If none had one, import it with the option no-passwords instead.",
                    source_->name));
  }
  if (doubted_passwords_) {
    notes.emplace_back(
        "A password such as no, off or 0 may be a real one, so its link arrives disabled. If those mean that there is "
        "none, import the file with the option no-passwords instead.");
  }
  return notes;
}

void TableReader::fill(Record& record, const Layout& layout, std::span<const std::string> cells) {
  const Source& source = *layout.source;
  if (source_ == &all_sources().back()) source_ = &source;
  const Row row(record, layout, cells);
  LinkSettings& settings = record.link.settings;
  read_names(record, row, source);
  set_destination(record, row[Field::destination], options_);
  settings.title = row[Field::title];
  for (const std::string_view tag : row.list(Field::tags, source.tag_separators)) {
    if (!trim_cell(tag).empty()) settings.tags.push_back(one_line(trim_cell(tag), kMaxRowBytes));
  }
  for (const auto& [field, time] : {std::pair{Field::created_at, &record.created_at},
                                    {Field::starts_at, &settings.starts_at},
                                    {Field::expires_at, &settings.expires_at}}) {
    if (const Result<std::optional<Time>> read = dates_.read(row[field], record.line)) {
      *time = *read;
    } else {
      refuse(record, read.error().message);
    }
  }
  read_numbers(record, row);
  read_state(record, row, source);

  record.password = row.raw(Field::password);
  const bool tells = layout[Field::password] || layout[Field::unsure_password] || layout[Field::has_password];
  const bool is_assumed = source.hides_passwords && !tells && !options_.no_passwords;
  const bool is_told = row.is_set(Field::has_password) || row.is_set(Field::unsure_password);
  // "0" and "off" are passwords too.
  const bool is_doubted = !is_told && !options_.no_passwords && !row.all(Field::unsure_password).empty();
  assumed_passwords_ |= is_assumed;
  doubted_passwords_ |= is_doubted;
  record.lost_protection = record.password.empty() && (is_assumed || is_told || is_doubted);
}

void set_destination(Record& record, std::string_view destination, const ReadOptions& options) {
  std::string& stored = record.link.settings.destination;
  stored = destination;
  if (destination.empty()) return refuse(record, "It has no destination.");
  if (!destination.starts_with('/') || destination.starts_with("//")) return;
  if (options.site.empty()) {
    return refuse(record, "Its destination is only a path. Give the old site's address with the option site.");
  }
  stored.insert(0, options.site, 0, options.site.find_last_not_of('/') + 1);
}

void add_path(Record& record, std::string_view path) {
  std::string code = code_in_path(path);
  if (code.empty()) {
    return refuse(record, "It is the root redirect of a domain, not a code. Set it as that domain's root_url.");
  }
  record.codes.push_back({std::move(code)});
}

}  // namespace curto::transfer
