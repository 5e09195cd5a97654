#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace curto {

using TemplateValues = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Renders one of our own Mustache templates. {{name}} is escaped for HTML; {{#name}} shows where `name` has text.
std::string render_template(std::string_view text, TemplateValues values);

}  // namespace curto
