#include "model/url.hpp"

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "model/byte_set.hpp"
#include "model/unicode.hpp"

namespace curto {
namespace {

// What each part keeps raw: the complements of the URL Standard's percent-encode sets.
constexpr ByteSet kFragmentBytes = ByteSet::visible_ascii().without("\"<>`");
constexpr ByteSet kQueryBytes = ByteSet::visible_ascii().without("\"#<>'");
// The standard has lately added ^ to the path's set. It stays raw here, as in Node 20, and servers take either form.
constexpr ByteSet kPathBytes = ByteSet::visible_ascii().without("\"#<>?`{}");
constexpr ByteSet kUserBytes = kPathBytes.without("/:;=@[\\]^|");

constexpr ByteSet kSlashes("/\\");
constexpr ByteSet kLineBreaksAndTab("\t\n\r");

Status append_authority(Url& url, std::string_view authority, std::uint16_t default_port) {
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    std::string_view password = authority.substr(0, at);
    const std::string_view user = take_until(password, ':');
    url.has_credentials = !user.empty() || !password.empty();
    kUserBytes.append_encoded(url.href, user);
    if (!password.empty()) url.href += ':';
    kUserBytes.append_encoded(url.href, password);
    if (url.has_credentials) url.href += '@';
    authority.remove_prefix(at + 1);
  }

  const std::size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  Result<UrlHost> host = parse_url_host(authority.substr(0, colon));
  if (!host) return host.error();
  url.host = std::move(*host);
  url.href += url.host.text;

  if (colon == std::string_view::npos || colon + 1 == authority.size()) return {};
  const auto port = parse_integer<std::uint16_t>(authority.substr(colon + 1));
  if (!port) return invalid({}, "The URL's port is not a number from 0 to 65535.");
  if (*port != default_port) {
    url.port = port;
    url.href += ':' + std::to_string(*port);
  }
  return {};
}

// 1 for "." and 2 for "..", raw or percent-encoded; else 0.
int count_dots(std::string_view segment) {
  int dots = 0;
  for (; !segment.empty(); ++dots) {
    const bool raw = segment.front() == '.';
    if (dots == 2 || !(raw || equals_ignoring_case(segment.substr(0, 3), "%2e"))) return 0;
    segment.remove_prefix(raw ? 1 : 3);
  }
  return dots;
}

// `path` is empty or starts with a slash.
void append_path(std::string& href, std::string_view path) {
  const std::size_t root = href.size();
  if (path.empty()) href += '/';
  while (!path.empty()) {
    const std::string_view segment = kSlashes.before_first(path.substr(1));
    path.remove_prefix(1 + segment.size());
    const int dots = count_dots(segment);
    if (dots == 2 && href.size() > root) href.resize(href.rfind('/'));
    if (dots == 0 || path.empty()) href += '/';
    if (dots == 0) kPathBytes.append_encoded(href, segment);
  }
}

// Cuts `text` short at `mark`, and returns the rest with the mark.
std::string_view cut_from(std::string_view& text, char mark) {
  const std::string_view rest = text.substr(std::min(text.find(mark), text.size()));
  text.remove_suffix(rest.size());
  return rest;
}

}  // namespace

std::string_view strip_url_whitespace(std::string_view text, std::string& buffer) {
  const auto is_blank = [](unsigned char byte) { return byte <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  if (kLineBreaksAndTab.before_first(text).size() == text.size()) return text;
  buffer.clear();
  std::ranges::remove_copy_if(text, std::back_inserter(buffer), [](char c) { return kLineBreaksAndTab.has(c); });
  return buffer;
}

Result<Url> parse_url(std::string_view text) {
  if (!is_ascii(text) && !is_utf8(text)) return invalid({}, "The URL is not valid UTF-8.");
  std::string buffer;
  text = strip_url_whitespace(text, buffer);

  const bool secure = equals_ignoring_case(text.substr(0, 6), "https:");
  if (!secure && !equals_ignoring_case(text.substr(0, 5), "http:")) {
    return invalid({}, "The URL must start with http:// or https://.");
  }
  take_until(text, ':');
  while (!text.empty() && kSlashes.has(text.front())) text.remove_prefix(1);

  Url url;
  url.href.reserve(text.size() + 16);
  url.href = secure ? "https://" : "http://";
  const std::string_view fragment = cut_from(text, '#');
  const std::string_view query = cut_from(text, '?');
  const std::string_view authority = kSlashes.before_first(text);
  if (const Status parsed = append_authority(url, authority, secure ? 443 : 80); !parsed) return parsed.error();
  append_path(url.href, text.substr(authority.size()));
  kQueryBytes.append_encoded(url.href, query);
  kFragmentBytes.append_encoded(url.href, fragment);
  return url;
}

}  // namespace curto
