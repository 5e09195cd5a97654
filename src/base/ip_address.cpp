#include "base/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::array<std::uint8_t, 12> kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

std::array<std::uint64_t, 2> words(const IpAddress& address) {
  return std::bit_cast<std::array<std::uint64_t, 2>>(address.bytes);
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.find('\0') != std::string_view::npos) return std::nullopt;
  std::ranges::copy(text, terminated.begin());
  if (in_addr v4{}; inet_pton(AF_INET, terminated.data(), &v4) == 1) return from_v4(ntohl(v4.s_addr));
  IpAddress address;
  if (inet_pton(AF_INET6, terminated.data(), address.bytes.data()) != 1) return std::nullopt;
  return address;
}

IpAddress IpAddress::from_v4(std::uint32_t host_order) {
  IpAddress address;
  std::ranges::copy(kMappedPrefix, address.bytes.begin());
  const std::uint32_t network_order = htonl(host_order);
  std::memcpy(&address.bytes[kMappedPrefix.size()], &network_order, sizeof network_order);
  return address;
}

bool IpAddress::is_v4() const { return std::equal(kMappedPrefix.begin(), kMappedPrefix.end(), bytes.begin()); }

std::string IpAddress::to_string() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return is_v4() ? inet_ntop(AF_INET, &bytes[kMappedPrefix.size()], text.data(), text.size())
                 : inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

std::string IpAddress::neighbourhood() const {
  IpAddress first = *this;
  std::fill(first.bytes.begin() + (is_v4() ? 15 : 6), first.bytes.end(), 0);
  return first.to_string() + (is_v4() ? "/24" : "/48");
}

std::string Endpoint::to_string() const {
  return (address.is_v4() ? address.to_string() : "[" + address.to_string() + "]") + ":" + std::to_string(port);
}

std::optional<IpRange> IpRange::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto address = IpAddress::parse(text.substr(0, slash));
  const unsigned width = text.find(':') == std::string_view::npos ? 32 : 128;
  const auto length = slash == std::string_view::npos ? width : parse_integer<unsigned>(text.substr(slash + 1));
  if (!address || !length || *length > width) return std::nullopt;

  IpAddress mask;
  for (unsigned bit = 0; bit < 128 - width + *length; ++bit) mask.bytes.at(bit / 8) |= 0x80U >> (bit % 8);
  IpRange range;
  range.mask_ = words(mask);
  range.network_ = {words(*address)[0] & range.mask_[0], words(*address)[1] & range.mask_[1]};
  return range;
}

bool IpRange::contains(const IpAddress& address) const {
  const auto [high, low] = words(address);
  return (high & mask_[0]) == network_[0] && (low & mask_[1]) == network_[1];
}

}  // namespace curto
