#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

// RFC 6238, as authenticator apps have it: HMAC-SHA-1, six digits, thirty seconds.
namespace curto::totp {

std::string new_secret();
// Base32, as people type it in.
std::string to_text(std::string_view secret);
std::string to_uri(std::string_view secret, std::string_view issuer, std::string_view account);

std::string code_at(std::string_view secret, std::int64_t step);
// The step that `code` is of, if that is the present one or its neighbour, and comes after `last_step`.
std::optional<std::int64_t> match(std::string_view secret, std::string_view code, Time now, std::int64_t last_step);

}  // namespace curto::totp
