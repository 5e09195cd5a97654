#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/result.hpp"
#include "model/ids.hpp"

namespace curto {

struct LinkClicks {
  LinkId link = 0;
  std::int64_t clicks = 0;

  bool operator==(const LinkClicks&) const = default;
};

// Answers questions about clicks. Any thread but an event loop may call it; calls block.
class Statistics {
 public:
  virtual ~Statistics() = default;

  // Each link's human clicks of all time, in the order of `links`.
  virtual Result<std::vector<std::int64_t>> totals(WorkspaceId workspace, std::span<const LinkId> links) = 0;

  // A page of the workspace's links that have human clicks: most clicks first, then the higher ID first. `after` is
  // the last row of the page before. Links that have since been deleted are among them.
  virtual Result<std::vector<LinkClicks>> most_clicked(WorkspaceId workspace, std::optional<LinkClicks> after,
                                                       std::size_t limit) = 0;
};

}  // namespace curto
