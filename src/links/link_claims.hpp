#pragma once

#include <string_view>

#include "model/link.hpp"
#include "model/workspace_policy.hpp"
#include "store/group_commit.hpp"

// What a link takes that others could be taking at the same moment.
namespace curto {

// Whether `workspace` may add the alias `code` beside `routes`, which were read under their lookup key's lock.
Status check_alias_is_free(std::string_view routes, std::string_view code, WorkspaceId workspace);

// Whether the workspace may have one more link. Where there is a quota, no other node can add one until the commit.
Status check_link_quota(Transaction& transaction, WorkspaceId workspace, const WorkspacePolicy& policy);

}  // namespace curto
