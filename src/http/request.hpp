#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/ip_address.hpp"
#include "base/time.hpp"

namespace curto::http {

enum class Method : std::uint8_t { get, head, post, put, patch, delete_, options, other };

struct Header {
  std::string_view name;
  std::string_view value;
};

// A request's head. It borrows its text, which has no control characters but for tabs in header values.
struct Request {
  Method method = Method::get;
  // Starts with a slash. Both are as they were sent, not decoded.
  std::string_view path;
  std::string_view query;
  std::span<const Header> headers;

  // Picked out while parsing, because every redirect needs them. Empty where absent.
  std::string_view host;
  std::string_view user_agent;
  std::string_view referrer;
  bool prefetch = false;

  // Who is asking: the peer, or the address that trusted proxies give for it.
  IpAddress client;
  bool from_trusted_proxy = false;
  Time received;

  // The first header of that name, in any case; empty where absent.
  [[nodiscard]] std::string_view header(std::string_view name) const;
};

}  // namespace curto::http
