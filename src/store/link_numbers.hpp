#pragma once

#include "store/link_search.hpp"

// What lists with numbered pages need to know of a workspace's links that are not deleted.
namespace curto::link_numbers {

// Of those with the tag, or of all for the empty one.
std::int64_t count(Connection& connection, WorkspaceId workspace, std::string_view tag);

// The place of the link that `before` others come before. It passes over those in the index alone.
std::optional<link_search::Place> place_of(Connection& connection, WorkspaceId workspace,
                                           link_search::Direction direction, std::int64_t before);

}  // namespace curto::link_numbers
