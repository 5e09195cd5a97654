#pragma once

#include "accounts/domains/domain_service.hpp"
#include "accounts/key_service.hpp"
#include "api/services.hpp"

// What the APIs of other shorteners share. Every call here blocks.
namespace curto::api::peers {

// It outlives the handlers.
struct PeerServices {
  const Services& core;
  KeyService& keys;
  DomainService& domains;
  Database& primary;
};

// These APIs may have their key in the body, which is thus read before any check. It has room for a link's rules.
constexpr std::size_t kMaxPeerBodyBytes = 128 * std::size_t{1024};

// Only a key counts, never a login's cookie, so pages on any site may call these APIs.
Result<Principal> authenticate(const PeerServices& services, const Call& call, std::string_view key);

// In UTC, with no fraction and no zone. `separator` stands between the date and the time.
std::string format_seconds(Time time, char separator);

}  // namespace curto::api::peers
