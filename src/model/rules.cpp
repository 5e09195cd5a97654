#include "model/rules.hpp"

#include <array>
#include <bitset>
#include <utility>

#include "base/text.hpp"

namespace curto {
namespace {

bool has_device(const Visitor& visitor, std::string_view wanted) {
  if (wanted == "macos") return visitor.system.starts_with("Mac") || visitor.system == "macOS";
  if (wanted == "linux") {
    constexpr auto kSystems = std::to_array<std::string_view>({"Linux", "Ubuntu", "Debian", "Fedora", "Linux Mint"});
    return std::ranges::find(kSystems, visitor.system) != kSystems.end();
  }
  return visitor.device == wanted || equals_ignoring_case(visitor.system, wanted);
}

// The visitor's first choice, since nearly every browser also lists English.
std::string_view preferred_language(std::string_view header) {
  std::string_view best;
  double best_quality = 0;
  while (!header.empty()) {
    std::string_view parameter = take_until(header, ',');
    const std::string_view language = trim(take_until(parameter, ';'));
    take_until(parameter, '=');
    parameter = trim(parameter);
    double quality = 1;
    std::from_chars(std::to_address(parameter.begin()), std::to_address(parameter.end()), quality);
    if (quality > best_quality && !language.empty()) {
      best = language;
      best_quality = quality;
    }
  }
  return best;
}

// "pt" takes in "pt-BR", but not the other way round.
bool has_language(std::string_view spoken, std::string_view wanted) {
  return equals_ignoring_case(spoken.substr(0, wanted.size()), wanted) &&
         (spoken.size() == wanted.size() || spoken[wanted.size()] == '-');
}

bool has_parameter(std::string_view query, std::string_view wanted) {
  const bool any_value = wanted.find('=') == std::string_view::npos;
  const std::string_view name = take_until(wanted, '=');
  while (!query.empty()) {
    std::string_view value = take_until(query, '&');
    if (form_decode(take_until(value, '=')) == name && (any_value || form_decode(value) == wanted)) return true;
  }
  return false;
}

bool fits(const Rule& rule, const Visitor& visitor) {
  const auto meets = [](const std::vector<std::string>& values, const auto& test) {
    return values.empty() || std::ranges::any_of(values, test);
  };
  const std::string_view language = rule.languages.empty() ? "" : preferred_language(visitor.accept_language);
  return meets(rule.devices, [&](std::string_view device) { return has_device(visitor, device); }) &&
         meets(rule.languages, [&](std::string_view wanted) { return has_language(language, wanted); }) &&
         meets(rule.countries, [&](std::string_view country) { return country == visitor.country; }) &&
         meets(rule.query, [&](std::string_view parameter) { return has_parameter(visitor.query, parameter); });
}

}  // namespace

void number_variants(Rules& rules, const Rules& earlier) {
  std::vector<Variant*> all;
  for (Rule& rule : rules) {
    for (Variant& variant : rule.variants) all.emplace_back(&variant)->number = 0;
  }
  std::bitset<kMaxVariants + 1> taken;
  std::bitset<kMaxVariants + 1> used;
  int last = 0;
  for (const Rule& rule : earlier) {
    for (const Variant& old : rule.variants) {
      last = std::max(last, old.number);
      used.set(old.number);
      const auto same = std::ranges::find_if(
          all, [&](const Variant* variant) { return variant->number == 0 && variant->destination == old.destination; });
      if (same != all.end()) taken.set((*same)->number = old.number);
    }
  }
  for (Variant* variant : all) {
    for (int tries = 0; variant->number == 0; ++tries) {
      last = last % kMaxVariants + 1;
      if (!taken[last] && (!used[last] || tries >= kMaxVariants)) taken.set(variant->number = last);
    }
  }
}

const Variant* choose_variant(const Rules& rules, const Visitor& visitor) {
  const auto rule = std::ranges::find_if(rules, [&](const Rule& candidate) { return fits(candidate, visitor); });
  if (rule == rules.end()) return nullptr;
  std::uint64_t total = 0;
  for (const Variant& variant : rule->variants) total += variant.weight;
  std::uint64_t lot = visitor.lot % std::max<std::uint64_t>(total, 1);
  for (const Variant& variant : rule->variants) {
    if (std::cmp_less(lot, variant.weight)) return &variant;
    lot -= variant.weight;
  }
  return nullptr;
}

}  // namespace curto
