#include "http/client_address.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace curto::http {
namespace {

// Some proxies add the port: 192.0.2.1:443, [2001:db8::1]:443.
std::optional<IpAddress> parse_hop(std::string_view hop) {
  if (const auto address = IpAddress::parse(hop)) return address;
  if (hop.starts_with('[')) return IpAddress::parse(hop.substr(1, hop.find(']') - 1));
  return IpAddress::parse(hop.substr(0, hop.rfind(':')));
}

}  // namespace

bool is_trusted(const IpAddress& address, std::span<const IpRange> trusted_proxies) {
  return std::ranges::any_of(trusted_proxies, [&](const IpRange& range) { return range.contains(address); });
}

IpAddress forwarded_client(const IpAddress& peer, std::span<const Header> headers,
                           std::span<const IpRange> trusted_proxies) {
  IpAddress client = peer;
  for (const Header& header : std::views::reverse(headers)) {
    if (!equals_ignoring_case(header.name, "x-forwarded-for")) continue;
    for (std::string_view hops = header.value; !hops.empty();) {
      const std::size_t comma = hops.rfind(',');
      const std::optional<IpAddress> hop = parse_hop(trim(hops.substr(comma + 1)));
      if (!hop) return client;
      client = *hop;
      if (!is_trusted(client, trusted_proxies)) return client;
      hops = comma == std::string_view::npos ? std::string_view{} : hops.substr(0, comma);
    }
  }
  return client;
}

}  // namespace curto::http
