#include "model/offensive_words.hpp"

#include <algorithm>
#include <bitset>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "model/look_alike.hpp"
#include "model/word_list.hpp"

namespace curto {
namespace {

constexpr std::string_view kDigits = "0123456789";

char as_letter(char c) {
  constexpr std::string_view kLetterForDigit = "oizeasgtbg";
  return is_digit(c) ? kLetterForDigit[c - '0'] : to_lower(c);
}

struct Pattern {
  std::string_view letters;
  bool open_start = false;
  bool open_end = false;

  [[nodiscard]] bool matches(std::string_view word) const {
    if (open_start) return open_end ? word.find(letters) != std::string_view::npos : word.ends_with(letters);
    return open_end ? word.starts_with(letters) : word == letters;
  }
};

const std::vector<Pattern>& patterns() {
  static const std::vector<Pattern> all = [] {
    std::vector<Pattern> parsed;
    for (const std::string_view text : word_list("model/offensive_words.txt")) {
      const std::string_view rest = text.substr(text.starts_with('*') ? 1 : 0);
      parsed.push_back({rest.substr(0, rest.find('*')), text.starts_with('*'), text.ends_with('*')});
    }
    return parsed;
  }();
  return all;
}

// Finds any of a few hundred words, of three letters or more, with one bit test for most positions.
class WordFinder {
 public:
  WordFinder() {
    for (const Pattern& pattern : patterns()) add(pattern.letters);
    for (const std::string_view word : word_list("model/awkward_words.txt")) add(word);
  }

  [[nodiscard]] bool finds_in(std::string_view code) const {
    const std::string letters = spell(code);
    for (std::string_view rest = letters; rest.size() >= 3; rest.remove_prefix(1)) {
      if (!starts_[start_of(rest)]) continue;
      if (std::ranges::any_of(words_, [&](const std::string& word) { return rest.starts_with(word); })) return true;
    }
    return false;
  }

 private:
  // A 1 can be read as an i or an l, so the three are one letter here.
  static std::string spell(std::string_view text) {
    std::string letters(text);
    for (char& c : letters) c = as_letter(c) == 'l' ? 'i' : as_letter(c);
    return letters;
  }

  static std::size_t start_of(std::string_view letters) {
    std::size_t index = 0;
    for (const unsigned char letter : letters.substr(0, 3)) index = (index * 32) + (letter % 32);
    return index;
  }

  void add(std::string_view word) { starts_.set(start_of(words_.emplace_back(spell(word)))); }

  std::vector<std::string> words_;
  std::bitset<std::size_t{32} * 32 * 32> starts_;
};

bool is_listed(std::string_view word) {
  return std::ranges::any_of(patterns(), [&](const Pattern& pattern) { return pattern.matches(word); });
}

}  // namespace

bool is_offensive_word(std::string_view word) {
  std::string read = read_as_ascii(word);
  const std::string_view unnumbered = std::string_view(read).substr(0, read.find_last_not_of(kDigits) + 1);
  if (is_listed(unnumbered.substr(std::min(unnumbered.find_first_not_of(kDigits), unnumbered.size())))) return true;
  // Digits stand for letters in "sh1t", but not in a model number.
  if (std::ranges::count_if(read, is_digit) >= std::ranges::count_if(read, is_letter)) return false;
  std::ranges::transform(read, read.begin(), as_letter);
  return is_listed(read);
}

bool spells_offensive_word(std::string_view generated_code) {
  static const WordFinder finder;
  return finder.finds_in(generated_code);
}

}  // namespace curto
