#pragma once

#include <optional>

#include "model/link.hpp"
#include "model/principal.hpp"

namespace curto {

// Somebody made or changed a link.
struct LinkEvent {
  Principal by;
  // Nothing for a new link.
  std::optional<Link> before;
  Link after;
};

}  // namespace curto
