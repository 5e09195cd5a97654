#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace curto {

// IPv6, or IPv4 in its mapped form (::ffff:a.b.c.d), in network order.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  // Dotted decimal or IPv6, without brackets or a port.
  static std::optional<IpAddress> parse(std::string_view text);
  static IpAddress from_v4(std::uint32_t host_order);

  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] std::string to_string() const;
  // Its /24 or /48, which is enough for a firewall rule and names no person.
  [[nodiscard]] std::string neighbourhood() const;
  bool operator==(const IpAddress&) const = default;
};

struct Endpoint {
  IpAddress address;
  std::uint16_t port = 0;

  // "127.0.0.1:8080" or "[::1]:8080".
  [[nodiscard]] std::string to_string() const;
};

class IpRange {
 public:
  // "10.0.0.0/8", "2001:db8::/32", or one address.
  static std::optional<IpRange> parse(std::string_view text);

  [[nodiscard]] bool contains(const IpAddress& address) const;

 private:
  std::array<std::uint64_t, 2> network_{};
  std::array<std::uint64_t, 2> mask_{};
};

}  // namespace curto
