#pragma once

#include <string_view>

#include "base/ip_address.hpp"

namespace curto {

// Loopback, private, link-local, multicast, documentation and every other address that is no host on the public
// internet, after IANA's special-purpose registries. An IPv4 address inside an IPv6 one is judged as itself.
bool is_special_address(const IpAddress& address);

// A name that only a local network resolves. `name` is lower-case ASCII with no trailing dot.
bool is_internal_name(std::string_view name);

}  // namespace curto
