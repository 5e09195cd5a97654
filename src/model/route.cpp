#include "model/route.hpp"

#include <boost/container/small_vector.hpp>

#include "base/bytes.hpp"
#include "model/code.hpp"
#include "model/query_forwarding.hpp"

namespace curto {
namespace {

// The code and then the destination follow it.
struct PackedRoute {
  std::int64_t link;
  std::int64_t expires_at;
  std::uint32_t workspace;
  std::uint32_t destination_size;
  std::uint16_t code_size;
  std::uint16_t redirect_type;
  std::uint16_t is_alias;
  std::uint8_t is_active;
  std::uint8_t forwards_query;
};

}  // namespace

void append_lookup_key(std::string& out, DomainId domain, std::string_view code) {
  append_bytes(out, static_cast<std::uint32_t>(domain));
  append_folded(out, code);
}

std::string lookup_key(const LinkName& name) {
  std::string key;
  append_lookup_key(key, name.domain, name.code);
  return key;
}

LookupKeyParts split_lookup_key(std::string_view key) {
  std::uint32_t domain = 0;
  return take_bytes(key, domain) ? LookupKeyParts{domain, key} : LookupKeyParts{};
}

void append_route(std::string& packed, const Route& route) {
  // A link that is switched off leaves its destination out of every cache.
  const std::string_view destination = route.is_active ? route.destination : std::string_view{};
  append_bytes(packed, PackedRoute{
                           .link = route.link,
                           .expires_at = to_millis(route.expires_at),
                           .workspace = static_cast<std::uint32_t>(route.workspace),
                           .destination_size = static_cast<std::uint32_t>(destination.size()),
                           .code_size = static_cast<std::uint16_t>(route.code.size()),
                           .redirect_type = static_cast<std::uint16_t>(route.redirect_type),
                           .is_alias = static_cast<std::uint16_t>(route.is_alias),
                           .is_active = static_cast<std::uint8_t>(route.is_active),
                           .forwards_query = static_cast<std::uint8_t>(route.forwards_query && !is_signed(destination)),
                       });
  packed.append(route.code).append(destination);
}

std::optional<Route> take_route(std::string_view& packed) {
  PackedRoute head{};
  Route route;
  if (!take_bytes(packed, head) || !take_bytes(packed, head.code_size, route.code) ||
      !take_bytes(packed, head.destination_size, route.destination)) {
    return std::nullopt;
  }
  route.link = head.link;
  route.workspace = head.workspace;
  route.expires_at = from_millis(head.expires_at);
  route.redirect_type = head.redirect_type;
  route.is_alias = head.is_alias != 0;
  route.is_active = head.is_active != 0;
  route.forwards_query = head.forwards_query != 0;
  return route;
}

std::optional<Route> match_route(std::string_view packed, std::string_view code) {
  boost::container::small_vector<Candidate, 8> candidates;
  for (std::string_view rest = packed; const std::optional<Route> route = take_route(rest);) {
    if (route->code == code) return route;
    candidates.push_back({route->code, route->is_alias});
  }
  const std::optional<std::size_t> index = match_code(code, {candidates.data(), candidates.size()});
  if (!index) return std::nullopt;
  for (std::size_t i = 0; i < *index; ++i) take_route(packed);
  return take_route(packed);
}

bool has_exact_route(std::string_view packed, std::string_view code) {
  while (const std::optional<Route> route = take_route(packed)) {
    if (route->code == code) return true;
  }
  return false;
}

}  // namespace curto
