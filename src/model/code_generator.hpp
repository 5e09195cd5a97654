#pragma once

#include <string>
#include <string_view>

#include "model/ff1.hpp"
#include "model/ids.hpp"

namespace curto {

constexpr unsigned kMinCodeLength = 5;
constexpr unsigned kMaxCodeLength = 22;

// Turns IDs into Base62 codes that cannot be guessed without the key. For one thread at a time.
class CodeGenerator {
 public:
  explicit CodeGenerator(std::string_view key16) : cipher_(key16, 62) {}

  // IDs below 62^length all get different codes. Each further 62^length IDs go through the same codes in another
  // order, so a caller must skip those that are taken.
  std::string code_for(LinkId id, unsigned length);

 private:
  Ff1 cipher_;
};

}  // namespace curto
