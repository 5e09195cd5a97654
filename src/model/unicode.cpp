#include "model/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>

namespace curto {
namespace {

// ICU makes each only once itself, but out of ThreadSanitizer's sight.
const icu::Normalizer2& nfc() {
  static const icu::Normalizer2& form = *icu_call(icu::Normalizer2::getNFCInstance);
  return form;
}

const icu::Normalizer2& nfd() {
  static const icu::Normalizer2& form = *icu_call(icu::Normalizer2::getNFDInstance);
  return form;
}

void append_normalised(std::string& out, std::string_view text, const icu::Normalizer2& form) {
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  form.normalizeUTF8(0, text, sink, nullptr, status);
}

}  // namespace

void normalise_to_nfc(std::string& text) {
  thread_local std::string original;
  original = text;
  text.clear();
  append_normalised(text, original, nfc());
}

void append_case_folded(std::string& out, std::string_view text) {
  thread_local std::string decomposed;
  thread_local std::string folded;
  decomposed.clear();
  folded.clear();
  append_normalised(decomposed, text, nfd());
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8Fold(0, decomposed, sink, nullptr, status);
  append_normalised(out, folded, nfc());
}

}  // namespace curto
