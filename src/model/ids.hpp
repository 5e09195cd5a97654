#pragma once

#include <cstdint>

namespace curto {

// Positive, below 2^42 and never reused. A node takes them in runs, so they are dense but not in order of time.
using LinkId = std::int64_t;
// Workspaces and domains are numbered from 1, below 2^31.
using WorkspaceId = std::int64_t;
using DomainId = std::int64_t;

// The domain that the `url` setting names. It has no row, so changing the setting breaks no link.
constexpr DomainId kDefaultDomain = 0;

}  // namespace curto
