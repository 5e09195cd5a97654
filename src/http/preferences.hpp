#pragma once

#include <string_view>

namespace curto::http {

// The weight, from 0 to 1, that a header such as Accept-Language or Accept-Encoding gives to `name`, or to a language
// under it: pt-BR counts for pt. Of two equal weights the earlier comes out higher. Allocates nothing.
double preference_for(std::string_view name, std::string_view header);

}  // namespace curto::http
