#include "model/look_alike.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uspoof.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/unicode.hpp"

namespace curto {
namespace {

std::string to_utf8(const icu::UnicodeString& text) {
  std::string utf8;
  text.toUTF8String(utf8);
  return utf8;
}

// Without accents and invisible characters, and with the plain forms of wide, bold or circled letters.
std::u32string bare_characters(std::string_view text) {
  const icu::UnicodeString decomposed = icu_call([&](UErrorCode& status) {
    static const icu::Normalizer2& nfkd = *icu_call(icu::Normalizer2::getNFKDInstance);
    return nfkd.normalize(icu::UnicodeString::fromUTF8(text), status);
  });
  std::u32string bare;
  for (std::int32_t i = 0; i < decomposed.length(); i = decomposed.moveIndex32(i, 1)) {
    const UChar32 c = decomposed.char32At(i);
    const bool is_accent = ublock_getCode(c) == UBLOCK_COMBINING_DIACRITICAL_MARKS;
    if (!is_accent && u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0) bare += static_cast<char32_t>(c);
  }
  return bare;
}

std::string skeleton(const icu::UnicodeString& text) {
  static const icu::LocalUSpoofCheckerPointer checker(
      icu_call([](UErrorCode& status) { return uspoof_open(&status); }));
  return to_utf8(icu_call([&](UErrorCode& status) {
    icu::UnicodeString result;
    uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, text, result, &status);
    return result;
  }));
}

// A Cyrillic capital Te looks like a T. The small one is no t, but must read the same.
std::string read_character(UChar32 c) {
  for (const UChar32 form : {c, u_toupper(c)}) {
    if (std::string read = skeleton(icu::UnicodeString(form)); is_ascii(read)) return read;
  }
  return skeleton(icu::UnicodeString(c).foldCase());
}

bool is_in(char32_t c, std::uint32_t categories) { return (U_GET_GC_MASK(static_cast<UChar32>(c)) & categories) != 0; }

}  // namespace

std::string read_as_ascii(std::string_view text) {
  if (is_ascii(text)) return to_lower(text);
  std::string read;
  for (const char32_t c : bare_characters(text)) {
    read += c < 0x80 ? std::string(1, static_cast<char>(c)) : read_character(static_cast<UChar32>(c));
  }
  return to_lower(read);
}

std::string shape_of(std::string_view text) {
  std::string shape = to_lower(skeleton(icu::UnicodeString::fromUTF8(read_as_ascii(text))));
  // A capital I looks like an l, and case is gone by now.
  std::ranges::replace(shape, 'i', 'l');
  return shape;
}

std::vector<std::string> words_of(std::string_view text) {
  const std::u32string characters = bare_characters(text);
  std::vector<std::string> words;
  icu::UnicodeString word;
  const auto end_word = [&] {
    if (word.length() > 0) words.push_back(to_utf8(word));
    word.remove();
  };
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const char32_t c = characters[i];
    const bool in_word = is_in(c, U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
    const bool is_hump = i > 0 && is_in(characters[i - 1], U_GC_LL_MASK) && is_in(c, U_GC_LU_MASK) &&
                         is_in(characters[i + 1], U_GC_LL_MASK);
    if (!in_word || is_hump) end_word();
    if (in_word) word.append(static_cast<UChar32>(c));
  }
  end_word();
  return words;
}

}  // namespace curto
