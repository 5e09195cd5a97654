#include <fmt/core.h>
#include <re2/re2.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <array>

#include "base/text.hpp"
#include "model/rules.hpp"

namespace curto {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxValues = 250;
constexpr std::int64_t kMaxWeight = 10'000;

struct Condition {
  std::string_view name;
  std::vector<std::string> Rule::* values;
  const char* pattern;
  std::string_view described;
};

constexpr auto kConditions = std::to_array<Condition>({
    {"devices", &Rule::devices, "desktop|mobile|tablet|android|ios|windows|macos|linux",
     "desktop, mobile, tablet, android, ios, windows, macos or linux"},
    {"languages", &Rule::languages, "[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,3}", "language tags such as pt or pt-BR"},
    {"countries", &Rule::countries, "[A-Z]{2}", "ISO 3166 codes in capitals, such as PT"},
    {"query", &Rule::query, R"([^=\p{Cc}]{1,100}(=[^\p{Cc}]{0,200})?)", "texts such as ref or ref=mail"},
});

Error refuse(std::string_view place, std::string_view why) {
  return invalid("rules", fmt::format("{} {}", place, why));
}

Status read_condition(const json::value& value, const Condition& condition, Rule& rule, std::string_view place) {
  static const std::array<RE2, kConditions.size()> patterns{RE2(kConditions[0].pattern), RE2(kConditions[1].pattern),
                                                            RE2(kConditions[2].pattern), RE2(kConditions[3].pattern)};
  const RE2& pattern = patterns.at(&condition - kConditions.data());
  const auto is_valid = [&](const json::value& item) {
    return item.is_string() && RE2::FullMatch({item.get_string().data(), item.get_string().size()}, pattern);
  };
  const json::array* const items = value.if_array();
  if (items == nullptr || items->size() > kMaxValues || !std::ranges::all_of(*items, is_valid)) {
    return refuse(fmt::format("{}.{}", place, condition.name),
                  fmt::format("must be an array of at most {} of: {}.", kMaxValues, condition.described));
  }
  for (const json::value& item : *items) (rule.*condition.values).emplace_back(item.get_string().subview());
  return {};
}

Result<Variant> read_variant(const json::value& value, std::string_view place) {
  const Error misshapen = refuse(place, "must be an object with long_url and perhaps a weight from 1 to 10,000.");
  if (!value.is_object()) return misshapen;
  Variant variant;
  for (const auto& [name, field] : value.get_object()) {
    const std::int64_t number = field.is_int64() ? field.get_int64() : 0;
    if (name == "long_url" && field.is_string()) {
      variant.destination = field.get_string().subview();
    } else if (name == "weight" && number >= 1 && number <= kMaxWeight) {
      variant.weight = static_cast<int>(number);
    } else if (name == "variant" && number >= 1 && number <= kMaxVariants) {
      variant.number = static_cast<int>(number);
    } else {
      return misshapen;
    }
  }
  return variant.destination.empty() ? Result<Variant>(misshapen) : variant;
}

Status read_field(std::string_view name, const json::value& field, Rule& rule, std::string_view place) {
  if (const auto* const condition = std::ranges::find(kConditions, name, &Condition::name);
      condition != kConditions.end()) {
    return read_condition(field, *condition, rule, place);
  }
  if (name != "destinations" || !field.is_array()) {
    return refuse(place, "can have only the arrays devices, languages, countries, query and destinations.");
  }
  for (const json::value& item : field.get_array()) {
    Result<Variant> variant = read_variant(item, fmt::format("{}.destinations[{}]", place, rule.variants.size()));
    if (!variant) return variant.error();
    rule.variants.push_back(std::move(*variant));
    if (rule.variants.size() > kMaxVariants) break;
  }
  return {};
}

}  // namespace

Result<Rules> parse_rules(const json::value& json) {
  if (!json.is_array()) return refuse("rules", "must be an array.");
  Rules rules;
  std::size_t variants = 0;
  for (const json::value& item : json.get_array()) {
    const std::string place = fmt::format("rules[{}]", rules.size());
    if (!item.is_object()) return refuse(place, "must be an object.");
    Rule& rule = rules.emplace_back();
    for (const auto& [name, field] : item.get_object()) {
      if (const Status read = read_field(name, field, rule, place); !read) return read.error();
    }
    if (rule.variants.empty()) return refuse(place, "needs at least one item in destinations.");
    variants += rule.variants.size();
    if (variants > kMaxVariants) return refuse("rules", "have more than the limit of 15 destinations in all.");
  }
  return rules;
}

json::value to_json(const Rules& rules) {
  json::array out;
  for (const Rule& rule : rules) {
    json::object& object = out.emplace_back(json::object_kind).get_object();
    for (const Condition& condition : kConditions) {
      const std::vector<std::string>& values = rule.*condition.values;
      if (!values.empty()) object[condition.name] = json::array(values.begin(), values.end());
    }
    json::array& variants = object["destinations"].emplace_array();
    for (const Variant& variant : rule.variants) {
      variants.push_back({{"long_url", variant.destination}, {"weight", variant.weight}, {"variant", variant.number}});
    }
  }
  return out;
}

std::string to_text(const Rules& rules) { return rules.empty() ? "" : json::serialize(to_json(rules)); }

Rules rules_from_text(std::string_view text) {
  if (text.empty()) return {};
  boost::system::error_code unreadable;
  Result<Rules> rules = parse_rules(json::parse(text, unreadable));
  return rules ? std::move(*rules) : Rules{};
}

}  // namespace curto
