#include "base/text.hpp"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/ustring.h>

namespace curto {

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    if (const std::string_view part = trim(take_until(text, separator)); !part.empty()) parts.push_back(part);
  }
  return parts;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  while (!text.empty()) decoded += take_decoded_byte(text);
  return decoded;
}

std::string form_decode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

bool has_control_character(std::string_view text) {
  unsigned char before = 0;
  for (const unsigned char byte : text) {
    if (byte < 0x20 || byte == 0x7F || (before == 0xC2 && byte < 0xA0)) return true;
    before = byte;
  }
  return false;
}

std::string to_lower_unicode(std::string_view text) {
  std::string lower;
  icu::StringByteSink<std::string> sink(&lower, static_cast<std::int32_t>(text.size()));
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  return lower;
}

Result<std::string> parse_line(std::string_view text, std::string_view field, std::size_t max_characters) {
  const auto refuse = [&](std::string_view why) {
    return invalid(std::string(field), fmt::format("{} {}", field, why));
  };
  if (!is_utf8(text)) return refuse("is not valid UTF-8.");
  if (has_control_character(text)) return refuse("has a control character, such as a line break or a tab.");
  text = trim(text);
  if (count_characters(text) > max_characters) {
    return refuse(fmt::format("is longer than the limit of {} characters.", max_characters));
  }
  return std::string(text);
}

}  // namespace curto
