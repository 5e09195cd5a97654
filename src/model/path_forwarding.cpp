#include "model/path_forwarding.hpp"

#include "base/text.hpp"

namespace curto {
namespace {

constexpr int kMaxEncodings = 3;

bool may_climb(std::string_view extra) {
  std::string decoded(extra);
  for (int round = 0; round < kMaxEncodings; ++round) decoded = percent_decode(decoded);
  if (percent_decode(decoded) != decoded || !is_utf8(decoded) || has_control_character(decoded)) return true;
  std::ranges::replace(decoded, '\\', '/');
  return std::ranges::any_of(split_list(decoded, '/'), [](std::string_view segment) {
    // Some servers drop what follows a semicolon, and some drop closing dots and spaces.
    segment = segment.substr(0, segment.find_first_of(";?#"));
    return segment.starts_with("..") && segment.find_first_not_of(". ") == std::string_view::npos;
  });
}

}  // namespace

std::optional<std::string> with_extra_path(std::string_view destination, std::string_view extra) {
  if (may_climb(extra)) return std::nullopt;
  const std::size_t path_end = std::min(destination.size(), destination.find_first_of("?#"));
  std::string joined(destination.substr(0, path_end));
  if (!joined.ends_with('/')) joined += '/';
  // A path that starts with two slashes reads as a host to many redirects at the destination.
  while (extra.starts_with('/')) extra.remove_prefix(1);
  constexpr std::string_view kPlain = "/%-._~!$&'()*+,;=:@";
  percent_encode(
      extra, [&](char c) { return is_letter(c) || is_digit(c) || kPlain.find(c) != std::string_view::npos; }, joined);
  return joined.append(destination.substr(path_end));
}

}  // namespace curto
