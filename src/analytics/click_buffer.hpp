#pragma once

#include "base/time.hpp"
#include "http/request.hpp"
#include "model/ids.hpp"

namespace curto {

// Gathers one event loop's clicks. Only that loop may call it. It takes no contended lock, allocates nothing for a
// click and never waits: when the click log is too far behind, clicks are dropped and counted as dropped.
class ClickBuffer {
 public:
  // Hands over what is left.
  virtual ~ClickBuffer() = default;

  // Not for HEAD requests or prefetches, which are not clicks. `variant` is 0 for the link's own destination, and from
  // 1 to 15 for those of its rules and splits.
  virtual void record(LinkId link, WorkspaceId workspace, DomainId domain, const http::Request& request,
                      std::uint8_t variant = 0) = 0;

  // Call it about every 100 ms.
  virtual void tick(Time now) = 0;
};

}  // namespace curto
