#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/link_event.hpp"
#include "store/database.hpp"

// Running counts of the links that are not deleted, by workspace and by tag.
namespace curto::link_count_store {

// It borrows the links' tags.
class Changes {
 public:
  void count(const Link& link, std::int64_t sign);
  void apply(Connection& connection) const;

 private:
  // Sorted, so that every node locks the rows in the same order.
  std::map<std::pair<WorkspaceId, std::string_view>, std::int64_t> changes_;
};

// One write for each count that these change.
void apply(Connection& connection, std::span<const LinkEvent> events);

// With those of `pending`, which are not applied yet.
std::int64_t links_in(Connection& connection, WorkspaceId workspace, std::span<const LinkEvent> pending = {});

struct TagCount {
  std::string name;
  std::int64_t links = 0;
};
// In the order of their names, from after `after`.
std::vector<TagCount> tags(Connection& connection, WorkspaceId workspace, std::string_view after, std::size_t limit);

}  // namespace curto::link_count_store
