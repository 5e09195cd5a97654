#pragma once

#include <string>
#include <string_view>
#include <vector>

// How text reads to a person. All of it takes valid UTF-8 of a bounded length.
namespace curto {

// The same for texts that can be taken for each other, by Unicode's confusables (UTS 39), and whatever their case,
// accents and invisible characters. It is not for showing or storing.
std::string shape_of(std::string_view text);

// In lower-case ASCII as far as its letters look like ASCII ones. Unlike a shape, it keeps ASCII's letters apart.
std::string read_as_ascii(std::string_view text);

// The runs of letters and digits, split also where a capital and a small letter follow a small one.
std::vector<std::string> words_of(std::string_view text);

}  // namespace curto
