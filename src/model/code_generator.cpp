#include "model/code_generator.hpp"

#include <array>
#include <span>
#include <stdexcept>

#include "base/bytes.hpp"

namespace curto {

std::string CodeGenerator::code_for(LinkId id, unsigned length) {
  constexpr std::string_view kAlphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  if (length < kMinCodeLength || length > kMaxCodeLength) throw std::invalid_argument("bad code length");

  std::array<std::uint8_t, kMaxCodeLength> storage{};
  const std::span digits = std::span(storage).first(length);
  auto rest = static_cast<std::uint64_t>(id);
  for (unsigned i = length; i-- > 0; rest /= kAlphabet.size()) digits[i] = rest % kAlphabet.size();
  std::string tweak;
  if (rest != 0) append_bytes(tweak, rest);
  cipher_.encrypt(digits, tweak);

  std::string code;
  for (const std::uint8_t digit : digits) code += kAlphabet[digit];
  return code;
}

}  // namespace curto
