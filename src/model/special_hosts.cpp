#include "model/special_hosts.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <vector>

#include "base/text.hpp"

namespace curto {
namespace {

class Ranges {
 public:
  Ranges(std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) ranges_.push_back(IpRange::parse(text).value());
  }

  [[nodiscard]] bool contain(const IpAddress& address) const {
    return std::ranges::any_of(ranges_, [&](const IpRange& range) { return range.contains(address); });
  }

 private:
  std::vector<IpRange> ranges_;
};

IpAddress ipv4_at(const IpAddress& address, std::size_t offset) {
  std::uint32_t value = 0;
  for (std::size_t i = offset; i < offset + 4; ++i) value = (value << 8U) | address.bytes[i];
  return IpAddress::from_v4(value);
}

}  // namespace

bool is_special_address(const IpAddress& address) {
  static const Ranges special_v4{"0.0.0.0/8",      "10.0.0.0/8",     "100.64.0.0/10", "127.0.0.0/8",
                                 "169.254.0.0/16", "172.16.0.0/12",  "192.0.0.0/24",  "192.0.2.0/24",
                                 "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24",
                                 "203.0.113.0/24", "224.0.0.0/3"};
  static const Ranges nat64{"64:ff9b::/96"};
  static const Ranges six_to_four{"2002::/16"};
  static const Ranges global_v6{"2000::/3"};
  static const Ranges special_v6{"2001::/23", "2001:db8::/32", "3fff::/20"};

  if (address.is_v4()) return special_v4.contain(address);
  if (nat64.contain(address)) return special_v4.contain(ipv4_at(address, 12));
  if (six_to_four.contain(address)) return special_v4.contain(ipv4_at(address, 2));
  return !global_v6.contain(address) || special_v6.contain(address);
}

bool is_internal_name(std::string_view name) {
  constexpr auto kLocalSuffixes =
      std::to_array<std::string_view>({"localhost", "localdomain", "localdomain4", "localdomain6", "local", "internal",
                                       "intranet", "private", "corp", "home", "lan", "arpa", "svc", "consul"});
  name.remove_prefix(std::min(name.find_first_not_of('.'), name.size()));
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return true;
  const std::string_view suffix = name.substr(dot + 1);
  // "127.0.0.1.." is a name to the URL Standard, and an address to a lenient client. No public suffix starts so.
  return is_digit(suffix.front()) || std::ranges::find(kLocalSuffixes, suffix) != kLocalSuffixes.end();
}

}  // namespace curto
