#pragma once

#include <openssl/types.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace curto {

// FF1 (NIST SP 800-38G): a keyed permutation of the numbers that have a given count of digits.
// For one thread at a time. Arguments outside the stated bounds are bugs, and throw.
class Ff1 {
 public:
  // The key has 16 bytes, and the radix is from 2 to 256.
  Ff1(std::string_view key, unsigned radix);

  // In place, most significant digit first. There are two digits or more, and half of them fit in 96 bits.
  void encrypt(std::span<std::uint8_t> digits, std::string_view tweak);

 private:
  using Block = std::array<std::uint8_t, 16>;

  void encrypt_block(Block& block);

  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> aes_;
  unsigned radix_;
};

}  // namespace curto
