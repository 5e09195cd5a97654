#include "model/ff1.hpp"

#include <openssl/evp.h>

#include <ranges>
#include <stdexcept>
#include <utility>

namespace curto {
namespace {

using Number = __uint128_t;

constexpr std::uint8_t kRounds = 10;
// Up to here, one AES block holds a round's whole output.
constexpr Number kMaxHalf = Number{1} << 96U;

Number to_number(std::span<const std::uint8_t> digits, unsigned radix) {
  Number number = 0;
  for (const std::uint8_t digit : digits) number = (number * radix) + digit;
  return number;
}

void to_digits(Number number, unsigned radix, std::span<std::uint8_t> digits) {
  for (std::uint8_t& digit : std::views::reverse(digits)) {
    digit = static_cast<std::uint8_t>(number % radix);
    number /= radix;
  }
}

void xor_big_endian(Number number, std::span<std::uint8_t> bytes) {
  for (std::size_t i = bytes.size(); i-- > 0; number >>= 8U) bytes[i] ^= static_cast<std::uint8_t>(number);
}

Number power(unsigned radix, std::size_t exponent) {
  Number result = 1;
  while (exponent-- > 0) {
    result *= radix;
    if (result > kMaxHalf) throw std::invalid_argument("too many digits for FF1");
  }
  return result;
}

}  // namespace

Ff1::Ff1(std::string_view key, unsigned radix) : aes_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free), radix_(radix) {
  if (key.size() != 16 || radix < 2 || radix > 256) throw std::invalid_argument("bad key size or radix for FF1");
  const auto* const key_bytes = reinterpret_cast<const unsigned char*>(key.data());
  if (!aes_ || EVP_EncryptInit_ex(aes_.get(), EVP_aes_128_ecb(), nullptr, key_bytes, nullptr) != 1) {
    throw std::runtime_error("OpenSSL has no AES");
  }
}

void Ff1::encrypt_block(Block& block) {
  int written = 0;
  if (EVP_EncryptUpdate(aes_.get(), block.data(), &written, block.data(), static_cast<int>(block.size())) != 1) {
    throw std::runtime_error("AES failed");
  }
}

// The comments use the letters of the standard's Algorithm 7.
void Ff1::encrypt(std::span<std::uint8_t> digits, std::string_view tweak) {
  if (digits.size() < 2) throw std::invalid_argument("too few digits for FF1");
  const std::span left_digits = digits.first(digits.size() / 2);
  const std::span right_digits = digits.subspan(left_digits.size());
  const std::array moduli{power(radix_, left_digits.size()), power(radix_, right_digits.size())};
  std::size_t half_bytes = 0;  // b
  for (Number most = moduli[1] - 1; most != 0; most >>= 8U) ++half_bytes;
  const std::size_t output_bytes = (4 * ((half_bytes + 3) / 4)) + 4;  // d

  // The CBC-MAC of P and Q, up to the round's number and half, is the same in all rounds. Those end the last block.
  Block mac{1, 2, 1, 0, 0, 0, kRounds, static_cast<std::uint8_t>(left_digits.size())};
  xor_big_endian(radix_, std::span(mac).subspan(3, 3));
  xor_big_endian(digits.size(), std::span(mac).subspan(8, 4));
  xor_big_endian(tweak.size(), std::span(mac).last(4));
  for (std::size_t i = 0; i <= tweak.size() + half_bytes; ++i) {
    if (i % mac.size() == 0) encrypt_block(mac);
    if (i < tweak.size()) mac[i % mac.size()] ^= static_cast<std::uint8_t>(tweak[i]);
  }

  Number left = to_number(left_digits, radix_);
  Number right = to_number(right_digits, radix_);
  for (std::uint8_t round = 0; round < kRounds; ++round) {
    Block block = mac;
    block[block.size() - half_bytes - 1] ^= round;
    xor_big_endian(right, std::span(block).last(half_bytes));
    encrypt_block(block);
    const Number modulus = moduli[round % 2];
    const Number output = to_number(std::span(block).first(output_bytes), 256) % modulus;  // y
    left = std::exchange(right, (left + output) % modulus);
  }
  to_digits(left, radix_, left_digits);
  to_digits(right, radix_, right_digits);
}

}  // namespace curto
