#pragma once

#include <vector>

#include "cache/local_cache.hpp"
#include "cache/shared_cache.hpp"
#include "store/database.hpp"

namespace curto {

// Where routes are found, nearest first.
struct RouteSources {
  LocalCache& local;
  // Null without Redis.
  SharedCache* shared = nullptr;
  std::vector<Database*> replicas;
  Database& primary;
  // Whether Citus spreads the links over workers.
  bool distributed = false;
};

}  // namespace curto
