#pragma once

#include <span>

#include "model/link.hpp"
#include "store/database.hpp"

// What has been spent of links' click limits. It is counted on the primary, so a limit is exact across nodes.
namespace curto::click_limit_store {

// Takes one click in one atomic step. False if none is left.
bool spend(Connection& connection, LinkId link, std::int64_t max_clicks);

std::int64_t spent(Connection& connection, LinkId link);
// Sets spent_clicks in those that have a limit.
void read_spent(Connection& connection, std::span<Link> links);

}  // namespace curto::click_limit_store
