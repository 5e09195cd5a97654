#pragma once

#include <compare>
#include <vector>

#include "store/database.hpp"

namespace curto {

// A line of a CDN's log.
struct EdgeLine {
  // Of its click.
  std::int64_t second = 0;
  std::uint64_t hash = 0;

  auto operator<=>(const EdgeLine&) const = default;
};

// The lines that have been counted, in the database of the click log. A row holds all that a batch had of one second.
namespace edge_line_store {

// Those of `lines` that are there, sorted.
std::vector<EdgeLine> find(Connection& connection, std::vector<EdgeLine> lines);
void insert(Connection& connection, std::vector<EdgeLine> lines);
void forget_before(Connection& connection, std::int64_t second);

}  // namespace edge_line_store
}  // namespace curto
