#include "api/endpoint.hpp"

#include "base/text.hpp"

namespace curto::api {

std::string Call::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &http::PathParameters::value_type::first);
  if (found == parameters.end()) return {};
  std::string text = percent_decode(found->second);
  return is_utf8(text) && !has_control_character(text) ? text : std::string{};
}

std::int64_t Call::id(std::string_view name) const {
  return std::max<std::int64_t>(0, parse_integer(parameter(name)).value_or(0));
}

}  // namespace curto::api
