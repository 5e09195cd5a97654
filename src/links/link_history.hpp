#pragma once

#include <span>
#include <string>
#include <vector>

#include "links/link_formatter.hpp"
#include "store/database.hpp"

// What links were like before, from the audit log.
namespace curto {

struct PastDestination {
  std::string destination;
  Time since;
};

// Newest first, as far as the link's last thousand changes tell.
std::vector<PastDestination> past_destinations(Connection& connection, const Link& link);

// The JSON of each link as it was made, which the log leaves out of its first entry.
std::vector<std::string> links_as_created(Connection& connection, const LinkFormatter& formatter, WorkspaceId workspace,
                                          std::span<const LinkId> ids);

}  // namespace curto
