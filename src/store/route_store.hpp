#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/version.hpp"
#include "store/database.hpp"

namespace curto::route_store {

// The packed routes of one lookup key.
std::string read(Connection& connection, std::string_view key);

struct Snapshot {
  // The routes are at least as new as this.
  FeedPosition as_of;
  // One for each key.
  std::vector<std::string> routes;
};

// Reads many keys at the cost of one round trip. Where the links are `distributed` it takes two, and asks only the
// workers that hold these keys.
Snapshot read(Connection& connection, std::span<const std::string> keys, bool distributed);

}  // namespace curto::route_store
