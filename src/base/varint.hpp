#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers in as few bytes as they need: seven bits a byte, lowest first.
namespace curto {

constexpr std::size_t kLongestVarint = 10;

// Returns where the next byte goes.
inline char* put_varint(char* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
  *out++ = static_cast<char>(number);
  return out;
}

inline void append_varint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

inline void append_sized(std::string& out, std::string_view bytes) {
  append_varint(out, bytes.size());
  out += bytes;
}

// Folds a difference that may be negative, so that it stays small.
constexpr std::uint64_t zigzag(std::int64_t difference) {
  return (static_cast<std::uint64_t>(difference) << 1U) ^ (difference < 0 ? ~0ULL : 0);
}
constexpr std::uint64_t unzigzag(std::uint64_t folded) { return (folded >> 1U) ^ (0 - (folded & 1U)); }

// Reading past the end gives zeros and is remembered, so a decoder checks once, when it is done.
class VarintReader {
 public:
  VarintReader() = default;
  explicit VarintReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  template <typename T = std::uint64_t>
  T number() {
    if (!rest_.empty() && static_cast<unsigned char>(rest_.front()) < 0x80) [[likely]] {
      const auto small = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      return small;
    }
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<T>(number);
    }
    failed_ = true;
    return 0;
  }

  std::string_view bytes(std::size_t count) {
    failed_ |= count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view sized() { return bytes(number()); }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace curto
