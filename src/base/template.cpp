#include "base/template.hpp"

#include <kainjow/mustache.hpp>

#include <stdexcept>

namespace curto {

std::string render_template(std::string_view text, TemplateValues values) {
  kainjow::mustache::mustache parsed{std::string(text)};
  if (!parsed.is_valid()) throw std::logic_error(parsed.error_message());
  kainjow::mustache::data data;
  for (const auto& [name, value] : values) {
    if (!value.empty()) data.set(std::string(name), std::string(value));
  }
  return parsed.render(data);
}

}  // namespace curto
