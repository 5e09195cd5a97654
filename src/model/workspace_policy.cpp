#include "model/workspace_policy.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "model/code.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxPatternCharacters = 500;
constexpr std::int64_t kMaxPatternMemory = std::int64_t{256} * 1024;
constexpr std::size_t kMaxWords = 1000;
constexpr std::size_t kMaxWordCharacters = 100;

std::shared_ptr<const RE2> compile(const std::string& pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(kMaxPatternMemory);
  return std::make_shared<const RE2>(pattern, options);
}

Error against_policy(std::string message) { return invalid("custom_alias", std::move(message)); }

}  // namespace

Status check_quota(Quota quota, std::int64_t used, std::string_view things) {
  if (!quota || used < *quota) return {};
  return forbidden(
      fmt::format("This workspace has reached its quota of {} {}. An operator can raise it.", *quota, things));
}

Result<AliasRules> parse_alias_rules(AliasRules rules) {
  constexpr auto kLongest = static_cast<std::int64_t>(kMaxCodeCharacters);
  if (rules.min_length < 1 || rules.min_length > kLongest)
    return invalid("min_length", "min_length must be from 1 to 255.");
  if (rules.max_length < rules.min_length || rules.max_length > kLongest) {
    return invalid("max_length", "max_length must be from min_length to 255.");
  }
  Result<std::string> pattern = parse_line(rules.pattern, "pattern", kMaxPatternCharacters);
  if (!pattern) return pattern.error();
  rules.pattern = std::move(*pattern);
  if (const auto compiled = compile(rules.pattern); !compiled->ok()) {
    return invalid("pattern",
                   fmt::format("pattern is not a regular expression in RE2's syntax: {}.", compiled->error()));
  }
  if (rules.reserved_words.size() > kMaxWords) {
    return invalid("reserved_words", "reserved_words has more than the limit of 1,000 words.");
  }
  for (std::string& word : rules.reserved_words) {
    Result<std::string> line = parse_line(word, "reserved_words", kMaxWordCharacters);
    if (!line) return line.error();
    word = std::move(*line);
  }
  std::erase(rules.reserved_words, "");
  return rules;
}

WorkspacePolicy::WorkspacePolicy(Quotas limits, AliasRules rules) : quotas(limits), aliases(std::move(rules)) {
  if (!aliases.pattern.empty()) pattern_ = compile(aliases.pattern);
  for (const std::string& word : aliases.reserved_words) folded_words_.push_back(fold_code(word));
  std::ranges::sort(folded_words_);
}

Status WorkspacePolicy::check_alias(std::string_view alias) const {
  if (!aliases.allowed) return against_policy("This workspace does not allow aliases.");
  const auto length = static_cast<std::int64_t>(count_characters(alias));
  if (length < aliases.min_length || length > aliases.max_length) {
    return against_policy(
        fmt::format("In this workspace an alias has {} to {} characters.", aliases.min_length, aliases.max_length));
  }
  if (pattern_ && !RE2::FullMatch({alias.data(), alias.size()}, *pattern_)) {
    return against_policy(fmt::format("In this workspace an alias must match the pattern {}.", aliases.pattern));
  }
  if (folded_words_.empty()) return {};
  for (const std::string_view part : {alias, alias.substr(0, alias.find('/', 1))}) {
    if (std::ranges::binary_search(folded_words_, fold_code(part))) {
      return against_policy(fmt::format("{} is reserved in this workspace.", part));
    }
  }
  return {};
}

}  // namespace curto
