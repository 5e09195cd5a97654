#pragma once

#include <string_view>

#include "base/result.hpp"
#include "model/link.hpp"

namespace curto {

// Whether `workspace` may add the alias `code` beside `routes`, which are those of its lookup key.
Status check_alias_is_free(std::string_view routes, std::string_view code, WorkspaceId workspace);

}  // namespace curto
