#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/link.hpp"
#include "store/database.hpp"

namespace curto::link_store {

// For other queries of `links`: the columns that to_link() reads.
constexpr std::string_view kColumns =
    "id, workspace_id, creator_key_id, domain_id, code, is_alias, is_renamed, destination, title, tags, expires_at, "
    "redirect_type, forward_query, status, created_at, updated_at, deleted_at, imported_clicks";
Link to_link(const Row& row);

// The link that has exactly this code, now or before a rename. It may be deleted, and in any workspace.
std::optional<Link> find(Connection& connection, const LinkName& name);
// The workspace's oldest active link with these settings on that domain.
std::optional<Link> find_reusable(Connection& connection, WorkspaceId workspace, DomainId domain,
                                  const LinkSettings& settings);
// All of a link's codes.
std::vector<LinkName> names(Connection& connection, const Link& link);

// A code that is taken throws, so check first, under the lock of its lookup key.
void insert(Connection& connection, const Link& link);
// Makes the rows of `names`, which are all of the link's codes, hold `after`. Adds a row if its code is a new one.
void update(Connection& connection, const Link& before, const Link& after, const std::vector<LinkName>& names);

// Marks some of the active links that are past their expiry. True if there may be more.
Result<bool> mark_expired(Database& database, Time now);

}  // namespace curto::link_store
