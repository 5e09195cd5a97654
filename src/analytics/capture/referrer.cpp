#include "analytics/capture/referrer.hpp"

#include "base/ip_address.hpp"
#include "base/text.hpp"

namespace curto {

std::string referrer_host(std::string_view authority) {
  constexpr std::size_t kLongestHost = 253;
  authority.remove_prefix(authority.rfind('@') + 1);
  if (authority.starts_with('[')) {
    const auto address = IpAddress::parse(take_until(authority, ']').substr(1));
    return address ? "[" + address->to_string() + "]" : "";
  }
  std::string_view host = take_until(authority, ':');
  if (host.ends_with('.')) host.remove_suffix(1);
  const auto allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_'; };
  return host.size() <= kLongestHost && std::ranges::all_of(host, allowed) ? to_lower(host) : "";
}

}  // namespace curto
