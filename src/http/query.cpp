#include "http/query.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace curto::http {
namespace {

bool is_plain_text(std::string_view text) { return is_utf8(text) && !has_control_character(text); }

}  // namespace

Result<Query> Query::parse(std::string_view raw, std::span<const std::string_view> known) {
  Query query;
  for (std::string_view pair : split_list(raw, '&')) {
    std::string name = form_decode(take_until(pair, '='));
    std::string value = form_decode(pair);
    if (!is_plain_text(name)) return invalid("", "A query parameter's name is not UTF-8, or has a control character.");
    if (std::ranges::find(known, name) == known.end()) {
      return invalid(name, known.empty() ? fmt::format("This call takes no query parameters, but got {}.", name)
                                         : fmt::format("This call has no query parameter {}. It takes {}.", name,
                                                       fmt::join(known, ", ")));
    }
    if (!is_plain_text(value)) return invalid(name, name + " is not valid UTF-8, or has a control character.");
    if (!query.text(name).empty()) return invalid(name, name + " is given more than once.");
    if (!value.empty()) query.pairs_.emplace_back(std::move(name), std::move(value));
  }
  return query;
}

std::string_view Query::text(std::string_view name) const {
  for (const auto& [key, value] : pairs_) {
    if (key == name) return value;
  }
  return {};
}

Result<std::int64_t> Query::integer(std::string_view name, std::int64_t fallback, std::int64_t least,
                                    std::int64_t most) const {
  if (text(name).empty()) return fallback;
  const auto number = parse_integer(text(name));
  if (number && *number >= least && *number <= most) return *number;
  return invalid(std::string(name), fmt::format("{} must be a whole number from {} to {}.", name, least, most));
}

Result<std::optional<Time>> Query::time(std::string_view name) const {
  std::string value(text(name));
  if (value.empty()) return std::optional<Time>{};
  // An offset's plus sign that was typed without escaping arrives as a space.
  constexpr std::size_t kOffsetSize = std::string_view("+03:00").size();
  if (value.size() > kOffsetSize && value[value.size() - kOffsetSize] == ' ') value[value.size() - kOffsetSize] = '+';
  const Result<Time> parsed = parse_time(value, name);
  if (!parsed) return parsed.error();
  return std::optional(*parsed);
}

Result<bool> Query::flag(std::string_view name, bool fallback) const {
  const std::string_view value = text(name);
  if (value.empty()) return fallback;
  if (value == "true" || value == "false") return value == "true";
  return invalid(std::string(name), fmt::format("{} must be true or false.", name));
}

Error Query::not_one_of(std::string_view name, std::span<const std::string_view> names) {
  return invalid(std::string(name), fmt::format("{} must be {} or {}.", name,
                                                fmt::join(names.first(names.size() - 1), ", "), names.back()));
}

}  // namespace curto::http
