#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/offensive_words.hpp"

// Errors name the field `custom_alias`.
namespace curto {

// The alias in NFC, if it can work as a code. These rules hold for imports too.
Result<std::string> parse_alias(std::string_view text);

// Whether curto itself answers under the first segment of `code`, in any case and with any trailing punctuation.
bool is_service_path(std::string_view code);

// What people may not choose, though it would work: reserved words, offensive words and protected names, with their
// look-alikes. Thread-safe.
class AliasPolicy {
 public:
  explicit AliasPolicy(std::span<const std::string> protected_names);

  // `alias` comes from parse_alias(). A reserved word is refused as the first segment, and a protected name as any
  // run of whole words: with "acme", "Acme-sale" and "ac.me" are refused, but not "acmeist".
  [[nodiscard]] Status check(std::string_view alias) const;

 private:
  struct ProtectedName {
    std::string name;
    std::string shape;
  };
  std::vector<ProtectedName> protected_names_;
};

}  // namespace curto
