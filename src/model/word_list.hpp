#pragma once

#include <string_view>
#include <vector>

#include "base/resources.hpp"
#include "base/text.hpp"

namespace curto {

// The words of an embedded file. Spaces and line breaks separate them, and a line that starts with # is a comment.
inline std::vector<std::string_view> word_list(std::string_view resource_name) {
  std::vector<std::string_view> words;
  for (const std::string_view line : split_list(resource(resource_name), '\n')) {
    if (line.starts_with('#')) continue;
    for (const std::string_view word : split_list(line, ' ')) words.push_back(word);
  }
  return words;
}

}  // namespace curto
