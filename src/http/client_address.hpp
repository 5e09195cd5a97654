#pragma once

#include <span>

#include "base/ip_address.hpp"
#include "http/request.hpp"

namespace curto::http {

bool is_trusted(const IpAddress& address, std::span<const IpRange> trusted_proxies);

// For a request from a trusted `peer`: the rightmost address of X-Forwarded-For that is not a trusted proxy.
// Nothing to the left of that, or of an entry that is no address, is believed.
IpAddress forwarded_client(const IpAddress& peer, std::span<const Header> headers,
                           std::span<const IpRange> trusted_proxies);

}  // namespace curto::http
