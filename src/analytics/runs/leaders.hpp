#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analytics/runs/cell.hpp"

namespace curto {

// Where a workspace has many links in a run, the run ends them with a cell that lists the most clicked, so that they
// can be ranked without reading them all. That cell's `clicks` is the most that any link not on the list has.
class LeadersBuilder {
 public:
  // A link's cells must come together.
  void add(LinkId link, std::int64_t clicks) {
    if (link != current_.link) finish_link(link);
    current_.clicks += clicks;
  }

  // The cell, unless the links were few, and starts anew. Its details last until the next call.
  std::optional<Cell> finish();

 private:
  void finish_link(LinkId next);
  void trim();

  LinkClicks current_;
  std::vector<LinkClicks> best_;
  std::int64_t best_left_out_ = 0;
  std::string details_;
};

std::vector<LinkClicks> read_leaders(const Cell& cell);

}  // namespace curto
