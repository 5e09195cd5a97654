#include "base/resources.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <string>

namespace curto {

std::string_view resource(std::string_view name) {
  const auto found = std::ranges::find(all_resources(), name, &Resource::name);
  if (found == all_resources().end()) throw std::logic_error("no embedded file " + std::string(name));
  return found->content;
}

std::vector<Resource> resources_under(std::string_view prefix) {
  std::vector<Resource> found;
  std::ranges::copy_if(all_resources(), std::back_inserter(found),
                       [&](const Resource& file) { return file.name.starts_with(prefix); });
  std::ranges::sort(found, {}, &Resource::name);
  return found;
}

}  // namespace curto
