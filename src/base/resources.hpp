#pragma once

#include <string_view>
#include <vector>

namespace curto {

// A file inside the binary. Every .sql, .html and .txt file under src/ is one, named by its path from there.
struct Resource {
  std::string_view name;
  std::string_view content;
};

const std::vector<Resource>& all_resources();

// An unknown name is a bug, and throws.
std::string_view resource(std::string_view name);

// Those whose name starts with `prefix`, sorted by name.
std::vector<Resource> resources_under(std::string_view prefix);

}  // namespace curto
