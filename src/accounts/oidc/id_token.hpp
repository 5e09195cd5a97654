#pragma once

#include <boost/json/value.hpp>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

namespace curto {

// The string at `name`. Empty if `value` is no object, or has no such string.
std::string_view text_in(const boost::json::value& value, std::string_view name);

struct IdTokenExpectations {
  std::string_view issuer;
  std::string_view client_id;
  std::string_view nonce;
  Time now;
};

// The claims of an OpenID Connect ID token that one of the keys in `jwks` signed with RS256 or ES256, and that is
// for this client and this login. No other algorithm is taken, whatever the token says.
Result<boost::json::value> verify_id_token(std::string_view token, const boost::json::value& jwks,
                                           const IdTokenExpectations& expected);

}  // namespace curto
