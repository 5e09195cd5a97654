#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace curto {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

// These three know ASCII only.
std::string to_lower(std::string_view text);
constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}
constexpr std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Returns what stands before the first `separator`, and leaves what follows it in `text`.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

// The trimmed parts that are not empty.
std::vector<std::string_view> split_list(std::string_view text, char separator);

// The whole of `text` as a number, or nothing.
template <typename T = std::int64_t>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  T value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

// The enumerator whose place in `names` has `text`.
template <typename Enum>
std::optional<Enum> parse_name(std::span<const std::string_view> names, std::string_view text) {
  const auto found = std::ranges::find(names, text);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

// A % that two hex digits do not follow stays as it is.
std::string percent_decode(std::string_view text);
// One step of that, for callers that may not allocate. `text` is not empty.
inline char take_decoded_byte(std::string_view& text) {
  const char first = text.front();
  const auto byte = first == '%' && text.size() > 2 ? parse_integer<std::uint8_t>(text.substr(1, 2), 16) : std::nullopt;
  text.remove_prefix(byte ? 3 : 1);
  return byte ? static_cast<char>(*byte) : first;
}

// As in a query or a form, where a plus sign is a space.
std::string form_decode(std::string_view text);

// Appends `text`, with %XX for each byte that `keep` rejects.
template <typename Keep>
void percent_encode(std::string_view text, Keep keep, std::string& out) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (keep(c)) {
      out += c;
    } else {
      out += {'%', kHex[byte >> 4U], kHex[byte & 15U]};
    }
  }
}

bool is_utf8(std::string_view text);
// For valid UTF-8. Counts code points.
std::size_t count_characters(std::string_view text);
// For valid UTF-8. Finds C0 and C1 controls and DEL.
bool has_control_character(std::string_view text);
// For valid UTF-8. Unicode's default lower case.
std::string to_lower_unicode(std::string_view text);

// One line of a user's text, trimmed. Refuses invalid UTF-8, control characters and more than `max_characters`.
Result<std::string> parse_line(std::string_view text, std::string_view field, std::size_t max_characters);

}  // namespace curto
