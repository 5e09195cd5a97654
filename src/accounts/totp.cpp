#include "accounts/totp.hpp"

#include <fmt/core.h>
#include <openssl/hmac.h>

#include <array>

#include "accounts/tokens.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"

namespace curto::totp {

std::string new_secret() { return random_bytes(20); }

std::string to_text(std::string_view secret) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  std::string text;
  unsigned bits = 0;
  unsigned count = 0;
  for (const unsigned char byte : secret) {
    bits = bits << 8U | byte;
    for (count += 8; count >= 5; count -= 5) text += kAlphabet[bits >> (count - 5) & 31U];
  }
  return text;
}

std::string to_uri(std::string_view secret, std::string_view issuer, std::string_view account) {
  return fmt::format("otpauth://totp/{0}:{1}?secret={2}&issuer={0}", encode_component(issuer),
                     encode_component(account), to_text(secret));
}

std::string code_at(std::string_view secret, std::int64_t step) {
  std::array<unsigned char, 8> counter{};
  for (std::size_t i = 0; i < counter.size(); ++i) counter[7 - i] = static_cast<unsigned char>(step >> (8 * i));
  std::array<unsigned char, 20> mac{};
  HMAC(EVP_sha1(), secret.data(), static_cast<int>(secret.size()), counter.data(), counter.size(), mac.data(), nullptr);
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < 4; ++i) number = number << 8U | mac[(mac.back() & 15U) + i];
  return fmt::format("{:06}", (number & 0x7FFF'FFFFU) % 1'000'000);
}

std::optional<std::int64_t> match(std::string_view secret, std::string_view code, Time now, std::int64_t last_step) {
  const std::int64_t present = to_millis(now) / 30'000;
  for (std::int64_t step = std::max(present - 1, last_step + 1); step <= present + 1; ++step) {
    if (same_secret(code_at(secret, step), code)) return step;
  }
  return std::nullopt;
}

}  // namespace curto::totp
