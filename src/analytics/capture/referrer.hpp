#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace curto {

// What stands between the scheme and the path of a Referer header. Quick enough for an event loop.
inline std::string_view referrer_authority(std::string_view referrer) {
  const std::size_t scheme_end = referrer.substr(0, 32).find("://");
  if (scheme_end == std::string_view::npos) return {};
  referrer.remove_prefix(scheme_end + 3);
  return {referrer.begin(), std::ranges::find_if(referrer, [](char c) { return c == '/' || c == '?' || c == '#'; })};
}

// The host name in `authority`, in lower case. Empty if it is not one as a browser would send it.
std::string referrer_host(std::string_view authority);

}  // namespace curto
