#include "model/query_forwarding.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <vector>

#include "base/text.hpp"
#include "model/byte_set.hpp"

namespace curto {
namespace {

constexpr ByteSet kForwardedBytes = ByteSet::visible_ascii().without("#");

std::string_view before(std::string_view text, char mark) { return text.substr(0, text.find(mark)); }

std::string_view query_of(std::string_view destination) {
  std::string_view query = before(destination, '#');
  take_until(query, '?');
  return query;
}

bool less_once_decoded(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const char from_a = take_decoded_byte(a);
    const char from_b = take_decoded_byte(b);
    if (from_a != from_b) return from_a < from_b;
  }
  return !b.empty();
}

bool is_signature(std::string_view key, std::string_view value) {
  // The schemes of Azure, Akamai, Alibaba, Tencent, Fastly and others; S3, CloudFront and Google end in "signature".
  constexpr auto kKeys = std::to_array<std::string_view>({"sig", "sign", "hdnts", "hdnea", "__token__", "auth_key"});
  constexpr auto kEndings = std::to_array<std::string_view>({"signature", "hmac", "_sig", "-sig"});
  constexpr ByteSet kHexDigits("0123456789abcdef");
  // imgix and Glide sign with an MD5 under a key that is otherwise a search term.
  if (key == "s") return value.size() == 32 && kHexDigits.has_all(value);
  return std::ranges::find(kKeys, key) != kKeys.end() ||
         std::ranges::any_of(kEndings, [&](std::string_view ending) { return key.ends_with(ending); });
}

}  // namespace

bool is_signed(std::string_view destination) {
  for (std::string_view query = query_of(destination); !query.empty();) {
    std::string_view value = take_until(query, '&');
    const std::string key = to_lower(percent_decode(take_until(value, '=')));
    if (is_signature(key, value)) return true;
  }
  return false;
}

void append_location(std::string& out, std::string_view destination, std::string_view visitor_query) {
  if (visitor_query.empty()) {
    out += destination;
    return;
  }
  const std::string_view head = before(destination, '#');
  std::string_view own_query = query_of(head);
  std::string_view separator = "&";
  if (own_query.empty()) separator = head.ends_with('?') ? "" : "?";

  constexpr std::size_t kUsualKeys = 64;
  alignas(std::string_view) std::array<std::byte, kUsualKeys * sizeof(std::string_view)> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  std::pmr::vector<std::string_view> own_keys(&memory);
  own_keys.reserve(kUsualKeys);
  while (!own_query.empty()) {
    if (const std::string_view pair = take_until(own_query, '&'); !pair.empty()) own_keys.push_back(before(pair, '='));
  }
  std::ranges::sort(own_keys, less_once_decoded);

  out += head;
  for (std::size_t begin = 0; begin <= visitor_query.size();) {
    const std::string_view pair = before(visitor_query.substr(begin), '&');
    begin += pair.size() + 1;
    if (std::ranges::binary_search(own_keys, before(pair, '='), less_once_decoded)) continue;
    out += separator;
    separator = "&";
    kForwardedBytes.append_encoded(out, pair);
  }
  out += destination.substr(head.size());
}

}  // namespace curto
