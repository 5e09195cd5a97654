#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace curto {

// Two letters of ISO 3166, or none, as a small number.
class CountryCode {
 public:
  static constexpr std::size_t kCount = (26 * 26) + 1;

  CountryCode() = default;
  // None for anything but two letters, and for XX and ZZ, by which CDNs and data files say that they do not know.
  explicit CountryCode(std::string_view letters) {
    if (letters.size() != 2 || !is_letter(letters[0]) || !is_letter(letters[1])) return;
    if (equals_ignoring_case(letters, "XX") || equals_ignoring_case(letters, "ZZ")) return;
    index_ = static_cast<std::uint16_t>(1 + ((to_lower(letters[0]) - 'a') * 26) + (to_lower(letters[1]) - 'a'));
  }

  explicit operator bool() const { return index_ != 0; }
  // Below kCount.
  [[nodiscard]] std::size_t index() const { return index_; }
  // In upper case; empty for none.
  [[nodiscard]] std::string letters() const {
    if (index_ == 0) return {};
    return {static_cast<char>('A' + ((index_ - 1) / 26)), static_cast<char>('A' + ((index_ - 1) % 26))};
  }
  bool operator==(const CountryCode&) const = default;

 private:
  std::uint16_t index_ = 0;
};

}  // namespace curto
