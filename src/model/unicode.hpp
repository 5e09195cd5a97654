#pragma once

#include <unicode/utypes.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace curto {

constexpr bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

// Both take valid UTF-8. Time grows with the square of a run of combining marks, so bound the length first.
void normalise_to_nfc(std::string& text);
// Unicode's canonical caseless form, in NFC. Unicode never changes it for a character that it has assigned.
void append_case_folded(std::string& out, std::string_view text);

// For an ICU call that fails only when memory or ICU's own data is missing.
template <typename Call>
auto icu_call(Call call) {
  UErrorCode status = U_ZERO_ERROR;
  auto result = call(status);
  if (status > U_ZERO_ERROR) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
  return result;
}

}  // namespace curto
