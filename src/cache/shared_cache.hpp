#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "model/version.hpp"

namespace curto {

// The cache that nodes share. Besides its entries it keeps a position: the version up to which it has been told of
// every change. Nodes move that forward from the change feed, so a cache that was unreachable for a while shows how
// old it is, and a reader can judge each answer by its version.
//
// Any thread but an event loop may call it. Each call is one round trip with a short timeout, and is atomic.
class SharedCache {
 public:
  struct Answer {
    std::string routes;
    // The later of the entry's own version and the cache's position.
    Version as_of = 0;
  };

  virtual ~SharedCache() = default;

  // One for each key. Without a position in `history`, every key is a miss.
  virtual Result<std::vector<std::optional<Answer>>> get(std::int64_t history, std::span<const std::string> keys) = 0;

  // Stores what the database held at `as_of`: "not found" for 30 seconds, the rest for about an hour, with jitter.
  // Does nothing unless the cache's position is in that history and not past `as_of`, since a change that it was
  // already told of may be missing from these. Never replaces an entry of a later version.
  virtual Status put(FeedPosition as_of, std::span<const Lookup> lookups) = 0;

  // None in a cache that is new or has lost it.
  virtual Result<std::optional<FeedPosition>> position() = 0;

  // If the position is still `from`: drops each entry that is older than a change to its key, and moves to `to`.
  virtual Status advance(FeedPosition from, Version to, std::span<const Change> changes) = 0;

  // If the position is still `from`: forgets every entry, in constant time, and moves to `to`.
  virtual Status reset(std::optional<FeedPosition> from, FeedPosition to) = 0;
};

}  // namespace curto
