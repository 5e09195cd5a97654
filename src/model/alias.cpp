#include "model/alias.hpp"

#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/code.hpp"
#include "model/look_alike.hpp"
#include "model/unicode.hpp"
#include "model/word_list.hpp"

namespace curto {
namespace {

Error refuse(std::string message) { return invalid("custom_alias", std::move(message)); }

Error too_long() { return refuse("The alias is longer than the limit of 255 characters."); }

bool holds_any_of(const icu::UnicodeSet& set, std::string_view text) {
  return set.containsSome(icu::UnicodeString::fromUTF8(text)) != 0;
}

icu::UnicodeSet unicode_set(const char16_t* pattern) {
  return icu_call([&](UErrorCode& status) { return icu::UnicodeSet(pattern, status); });
}

Status check_characters(std::string_view alias) {
  if (has_control_character(alias)) return refuse("The alias holds a control character.");
  if (is_ascii(alias)) return {};
  static const icu::UnicodeSet layout_controls = unicode_set(u"[[:Bidi_Control:][:Zl:][:Zp:]]");
  if (holds_any_of(layout_controls, alias)) return refuse("The alias holds a control character for text layout.");
  // Its folded form could change with a later Unicode. Not so in the ranges that are set aside for new emoji.
  static const icu::UnicodeSet unassigned = unicode_set(u"[[:Cn:]-[:Extended_Pictographic:]]");
  if (holds_any_of(unassigned, alias)) return refuse("The alias holds a character that Unicode has not assigned.");
  return {};
}

Status check_segments(std::string_view alias) {
  if (alias.starts_with('/')) return refuse("The alias must not start with a slash.");
  while (!alias.empty()) {
    const std::string_view segment = take_until(alias, '/');
    if (segment.empty()) return refuse("The alias must not hold two slashes in a row, which proxies merge.");
    if (segment == "." || segment == "..") {
      return refuse("The alias must not have . or .. as a segment, which browsers remove.");
    }
  }
  return {};
}

struct ReservedWord {
  std::string_view word;
  std::string shape;
};

const std::vector<ReservedWord>& reserved_words() {
  static const std::vector<ReservedWord> reserved = [] {
    std::vector<ReservedWord> words;
    for (const std::string_view word : word_list("model/reserved_words.txt")) words.push_back({word, shape_of(word)});
    return words;
  }();
  return reserved;
}

bool some_run_spells(std::span<const std::string> words, std::string_view shape) {
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string_view rest = shape;
    for (std::size_t i = first; i < words.size() && rest.starts_with(words[i]); ++i) {
      rest.remove_prefix(words[i].size());
      if (rest.empty()) return true;
    }
  }
  return false;
}

}  // namespace

Result<std::string> parse_alias(std::string_view text) {
  if (text.empty()) return refuse("The alias is empty.");
  // No character has more than 12 bytes when it is decomposed.
  if (text.size() > 12 * kMaxCodeCharacters) return too_long();
  if (!is_utf8(text)) return refuse("The alias is not valid UTF-8.");
  std::string alias(text);
  normalise_to_nfc(alias);
  if (count_characters(alias) > kMaxCodeCharacters) return too_long();
  if (const Status checked = check_characters(alias); !checked) return checked.error();
  if (const Status checked = check_segments(alias); !checked) return checked.error();
  if (alias.ends_with('+')) return refuse("The alias must not end in +, which asks for a link's preview page.");
  if (is_service_path(alias)) return refuse("The alias is reserved: it is a path that this service uses.");
  return alias;
}

bool is_service_path(std::string_view code) {
  constexpr auto kServicePaths =
      std::to_array<std::string_view>({"v1", "links", "admin", "health", "metrics", "rest", "yourls-api.php",
                                       "robots.txt", "favicon.ico", ".well-known"});
  thread_local std::string folded;
  folded.clear();
  append_folded(folded, code);
  const std::string_view first_segment = std::string_view(folded).substr(0, folded.find('/'));
  return std::ranges::find(kServicePaths, first_segment) != kServicePaths.end();
}

AliasPolicy::AliasPolicy(std::span<const std::string> protected_names) {
  for (const std::string& name : protected_names) {
    std::string shape;
    for (const std::string& word : words_of(name)) shape += shape_of(word);
    protected_names_.push_back({.name = name, .shape = std::move(shape)});
  }
}

Status AliasPolicy::check(std::string_view alias) const {
  const std::string first_shape = shape_of(stem_of(alias.substr(0, alias.find('/'))));
  if (first_shape.empty()) return refuse("The alias must start with something visible.");
  const auto reserved = std::ranges::find(reserved_words(), first_shape, &ReservedWord::shape);
  if (reserved != reserved_words().end()) {
    return refuse("The alias is, or looks like, the reserved word \"" + std::string(reserved->word) + "\".");
  }

  std::vector<std::string> words = words_of(alias);
  // Capitals may part words, as in "OhNo", or only disguise one.
  if (std::ranges::any_of(words, is_offensive_word) ||
      std::ranges::any_of(words_of(to_lower(alias)), is_offensive_word)) {
    return refuse("The alias holds an offensive word.");
  }

  if (protected_names_.empty()) return {};
  for (std::string& word : words) word = shape_of(word);
  for (const auto& [name, shape] : protected_names_) {
    if (some_run_spells(words, shape)) {
      return refuse("The alias holds, or looks like, the protected name \"" + name + "\".");
    }
  }
  return {};
}

}  // namespace curto
