#pragma once

#include <span>
#include <string_view>

#include "model/link_event.hpp"
#include "store/database.hpp"

// What moderation keeps beside the links. Hold a link's lock while writing any of it.
namespace curto::moderation_store {

// In any workspace, in the bin too. Not one of an erased workspace, once that is cleared.
std::optional<Link> find_link(Connection& connection, LinkId id);

// Keeps the queue and the domains' records in step with the links' warnings and takedowns.
void apply(Connection& connection, std::span<const LinkEvent> events, Time now);

// Puts the link in the queue. It takes the link's lock itself. Past a link's first 20, a report is only counted.
void add_report(Connection& connection, LinkId link, const AbuseReport& report);

// Drops the link's reports, and takes it out of the queue.
void close_case(Connection& connection, LinkId link);
// For a link of an erased workspace.
void erase(Connection& connection, LinkId link);

// `source` then has no say on the link for as long as it has these destinations.
void overrule(Connection& connection, const Link& link, VerdictSource source);
// Whether an automatic source may set the link's warning: not over an operator's, nor against an operator's word.
bool may_flag(Connection& connection, const Link& link, VerdictSource source);

// The links to a registrable domain that are taken down, up to 1,000.
std::int64_t count_takedowns(Connection& connection, std::string_view domain);

}  // namespace curto::moderation_store
