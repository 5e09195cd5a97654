#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace curto {

// A set of bytes, made at compile time.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const unsigned char byte : members) members_[byte] = true;
  }

  // From ! to ~.
  static constexpr ByteSet visible_ascii() {
    ByteSet set("");
    for (unsigned char byte = '!'; byte <= '~'; ++byte) set.members_[byte] = true;
    return set;
  }

  [[nodiscard]] constexpr ByteSet without(std::string_view others) const {
    ByteSet set = *this;
    for (const unsigned char byte : others) set.members_[byte] = false;
    return set;
  }

  [[nodiscard]] constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  [[nodiscard]] constexpr bool has_all(std::string_view text) const {
    return std::ranges::all_of(text, [this](char c) { return has(c); });
  }

  // What stands before the first member.
  [[nodiscard]] constexpr std::string_view before_first(std::string_view text) const {
    return {text.begin(), std::ranges::find_if(text, [this](char c) { return has(c); })};
  }

  // Appends `text`, with %XX for each byte outside the set.
  void append_encoded(std::string& out, std::string_view text) const {
    if (has_all(text)) {
      out += text;
    } else {
      percent_encode(text, [this](char c) { return has(c); }, out);
    }
  }

 private:
  std::array<bool, 256> members_{};
};

}  // namespace curto
