#include "model/domain.hpp"

#include "base/text.hpp"
#include "model/url_host.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxLabelBytes = 63;

bool is_label(std::string_view label) {
  return !label.empty() && label.size() <= kMaxLabelBytes && !label.starts_with('-') && !label.ends_with('-') &&
         std::ranges::all_of(label, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
}

Error not_a_name() {
  return invalid("name", "name must be a host name such as go.example.org, with no scheme, port, path or wildcard.");
}

}  // namespace

Result<std::string> parse_domain_name(std::string_view text) {
  text = trim(text);
  if (text.empty() || !is_utf8(text)) return not_a_name();
  Result<UrlHost> host = parse_url_host(text);
  if (!host || host->address) return not_a_name();
  std::string& name = host->text;
  if (name.ends_with('.')) name.pop_back();
  if (name.size() > kMaxDomainNameBytes) return invalid("name", "name is longer than the limit of 253 characters.");
  if (name.empty() || name.ends_with('.')) return not_a_name();
  for (std::string_view rest = name; !rest.empty();) {
    if (!is_label(take_until(rest, '.'))) return not_a_name();
  }
  return std::move(name);
}

}  // namespace curto
