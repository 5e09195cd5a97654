#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace boost::json {
class value;
}

namespace curto {

// A link's rules have at most this many destinations, which is what a click has room for.
constexpr int kMaxVariants = 15;

struct Variant {
  // Clicks are counted by this, from 1 to kMaxVariants. The link's own destination is 0.
  int number = 0;
  std::string destination;
  int weight = 1;

  bool operator==(const Variant&) const = default;
};

// A visitor must meet every condition that is set, by any one of its values. With several variants it is an A/B split.
struct Rule {
  std::vector<std::string> devices;
  std::vector<std::string> languages;
  std::vector<std::string> countries;
  // Each is "name" or "name=value".
  std::vector<std::string> query;
  std::vector<Variant> variants;

  bool operator==(const Rule&) const = default;
};

// The first that fits wins. If none does, the visitor goes to the link's own destination.
using Rules = std::vector<Rule>;

// The API and the store have the same JSON. Destinations are not checked here.
Result<Rules> parse_rules(const boost::json::value& json);
boost::json::value to_json(const Rules& rules);
// As the store keeps them: empty for none.
std::string to_text(const Rules& rules);
Rules rules_from_text(std::string_view text);

// A destination that `earlier` had keeps its number, and so its clicks. A new one gets a number that has lain unused.
void number_variants(Rules& rules, const Rules& earlier);

struct Visitor {
  // "desktop", "mobile", "tablet".
  std::string_view device;
  // "iOS", "Android", "Windows" and so on.
  std::string_view system;
  std::string_view country;
  // As they were sent.
  std::string_view accept_language;
  std::string_view query;
  // Decides splits. The same visitor should bring the same number.
  std::uint64_t lot = 0;
};

// Null if no rule fits.
const Variant* choose_variant(const Rules& rules, const Visitor& visitor);

}  // namespace curto
