#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// A code is valid UTF-8 in NFC. With a reused buffer, nothing here allocates for ASCII.
namespace curto {

constexpr std::size_t kMaxCodeCharacters = 255;

// Replaces `code` with what a request's path, less its first slash, asks for. False if no link can match it: it is
// empty, far too long or not UTF-8, or holds a control character.
bool decode_code(std::string_view raw, std::string& code);

// Without trailing slashes and punctuation, but never without its first character.
std::string_view stem_of(std::string_view code);

// The case-folded stem, by which codes are indexed and cached. Any two spellings that match_code() can match have the
// same one. Databases hold it, so it must never change.
void append_folded(std::string& out, std::string_view code);
std::string fold_code(std::string_view code);

// As it stands in the path of a short URL. Slashes stay.
std::string encode_code(std::string_view code);

struct Candidate {
  std::string_view code;
  bool is_alias = false;
};

// The index of the candidate that `asked` means. Pass candidates in every state, tombstones too. The order is:
//  1. the exact code;
//  2. the code with as little as possible dropped from its end, of any punctuation and at most one slash;
//  3. the same among aliases, ignoring case, unless two fit equally well.
std::optional<std::size_t> match_code(std::string_view asked, std::span<const Candidate> candidates);

}  // namespace curto
