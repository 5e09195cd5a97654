#include "api/peers/peer.hpp"

#include <algorithm>

namespace curto::api::peers {

Result<Principal> authenticate(const PeerServices& services, const Call& call, std::string_view key) {
  Result<Principal> principal = services.keys.authenticate(key);
  if (!principal) return principal;
  principal->request_id = call.principal.request_id;
  principal->address = call.principal.address;
  return principal;
}

std::string format_seconds(Time time, char separator) {
  std::string text = format_time(std::chrono::floor<std::chrono::seconds>(time));
  text.pop_back();
  std::ranges::replace(text, 'T', separator);
  return text;
}

}  // namespace curto::api::peers
