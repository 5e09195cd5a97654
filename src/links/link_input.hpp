#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/link.hpp"

namespace curto {

// A field that can be left alone (nothing), cleared (an empty value) or set.
template <typename T>
using Clearable = std::optional<std::optional<T>>;

// A link's fields as a caller gave them. One that is absent keeps its value, or its default.
struct LinkInput {
  std::optional<std::string> destination;
  std::optional<std::string> alias;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> tags;
  Clearable<Time> starts_at;
  Clearable<Time> expires_at;
  std::optional<std::int64_t> redirect_type;
  std::optional<bool> forward_query;
  std::optional<bool> forward_path;
  Clearable<std::int64_t> max_clicks;
  // As it was typed; LinkChecker puts its hash in its place.
  Clearable<std::string> password;
  std::optional<Rules> rules;

  // For input that has been checked.
  void apply_to(LinkSettings& settings) const;
};

}  // namespace curto
