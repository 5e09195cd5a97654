#include "accounts/tokens.hpp"

#include <sodium.h>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace curto {

std::string new_token() { return to_base64(random_bytes(24)); }

std::string derive_token(std::string_view token, std::string_view purpose) {
  return to_base64(sha256(std::string(purpose).append(" ").append(token)));
}

std::string encode_component(std::string_view text) {
  std::string encoded;
  percent_encode(text, [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.'; }, encoded);
  return encoded;
}

bool same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace curto
