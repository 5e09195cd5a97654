#include <algorithm>
#include <array>

#include "api/peers/shlink_call.hpp"
#include "base/json_values.hpp"
#include "base/text.hpp"

namespace curto::api::peers::shlink {
namespace {

struct ConditionType {
  std::string_view name;
  std::vector<std::string> Rule::* values;
  bool has_key = false;
  bool has_value = true;
};

constexpr auto kConditionTypes = std::to_array<ConditionType>({
    {"device", &Rule::devices},
    {"language", &Rule::languages},
    {"geolocation-country-code", &Rule::countries},
    {"query-param", &Rule::query, true},
    {"any-value-query-param", &Rule::query, true, false},
});

Status read_condition(const json::value& condition, Rule& rule) {
  Fields fields(condition);
  const std::string name = fields.text("type").value_or("");
  const std::string key = fields.text("matchKey").value_or("");
  const std::string value = fields.text("matchValue").value_or("");
  if (Status read = fields.finish(); !read) return read;
  const auto* const type = std::ranges::find(kConditionTypes, name, &ConditionType::name);
  if (type == kConditionTypes.end()) {
    return invalid("rules",
                   "A condition's type must be device, language, geolocation-country-code, query-param or "
                   "any-value-query-param.");
  }
  // Shlink wants both of them met, where curto would take either.
  std::vector<std::string>& values = rule.*type->values;
  if (!values.empty()) return invalid("rules", "A rule can have only one condition of each kind.");
  if (type->has_key && key.find('=') != std::string::npos) return invalid("rules", "A matchKey cannot hold =.");
  values.push_back(!type->has_key ? value : type->has_value ? key + "=" + value : key);
  return {};
}

Result<Rule> read_rule(const json::value& item) {
  Fields fields(item);
  Rule rule{.variants = {{.destination = fields.text("longUrl").value_or("")}}};
  const json::array* const conditions = fields.array("conditions");
  // The order of the list decides.
  fields.integer("priority");
  if (const Status read = fields.finish(); !read) return read.error();
  if (conditions == nullptr || conditions->empty()) return invalid("rules", "A rule needs a condition.");
  for (const json::value& condition : *conditions) {
    if (const Status read = read_condition(condition, rule); !read) return read.error();
  }
  return rule;
}

// Nothing for a rule that Shlink has no words for. A client that got a part of it would save that part.
std::optional<json::array> conditions_of(const Rule& rule) {
  json::array conditions;
  for (const ConditionType& type : kConditionTypes) {
    const std::vector<std::string>& values = rule.*type.values;
    if (values.size() > 1) return std::nullopt;
    if (values.empty() || (type.has_key && type.has_value != (values.front().find('=') != std::string::npos))) continue;
    std::string_view value = values.front();
    const std::string_view key = type.has_key ? take_until(value, '=') : "";
    conditions.push_back(json::object{{"type", type.name},
                                      {"matchKey", text_or_null(key)},
                                      {"matchValue", type.has_value ? json::value(value) : nullptr}});
  }
  return rule.variants.size() == 1 && !conditions.empty() ? std::optional(std::move(conditions)) : std::nullopt;
}

JsonAnswer describe(const Result<Link>& link) {
  if (!link) return link.error();
  json::array rules;
  for (const Rule& rule : link->settings.rules) {
    const std::optional<json::array> conditions = conditions_of(rule);
    if (!conditions) return conflict("This link has a rule that Shlink's API cannot express. See it at /v1/links.");
    rules.push_back(json::object{
        {"longUrl", rule.variants.front().destination}, {"priority", rules.size() + 1}, {"conditions", *conditions}});
  }
  return json::value(json::object{{"defaultLongUrl", link->settings.destination}, {"redirectRules", rules}});
}

}  // namespace

JsonAnswer get_rules(const ShlinkCall& call) { return describe(asked_link(call)); }

JsonAnswer set_rules(const ShlinkCall& call) {
  Fields fields(call.body);
  const json::array* const items = fields.array("redirectRules");
  fields.text("defaultLongUrl");
  if (const Status read = fields.finish(); !read) return read.error();
  if (items == nullptr) return invalid("rules", "redirectRules is required.");
  Rules rules;
  for (const json::value& item : *items) {
    Result<Rule> rule = read_rule(item);
    if (!rule) return rule.error();
    rules.push_back(std::move(*rule));
  }
  // Through the JSON of /v1, which has the checks. Variants get their numbers later.
  json::value own_form = to_json(rules);
  for (json::value& rule : own_form.as_array()) rule.at("destinations").at(0).as_object().erase("variant");
  Result<Rules> checked = parse_rules(own_form);
  return checked ? describe(edit_asked_link(call, {.rules = std::move(*checked)})) : checked.error();
}

}  // namespace curto::api::peers::shlink
