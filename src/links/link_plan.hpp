#pragma once

#include "links/code_allocator.hpp"
#include "model/workspace_policy.hpp"
#include "store/group_commit.hpp"

// The part of a create that runs inside the commit.
namespace curto {

// A new link that has passed every check that needs no transaction.
struct LinkPlan {
  Link link;
  std::string idempotency_key;
  bool reuse_existing = false;
};

struct CreatedLink {
  Link link;
  // False where an idempotency key or reuse_existing gave an earlier link.
  bool is_new = true;
};

Error idempotency_key_was_used();

// Stores the link, or finds the earlier one that stands for it. `codes` replaces a generated code that is taken.
Result<CreatedLink> store_plan(Transaction& transaction, const LinkPlan& plan, const Principal& by,
                               const WorkspacePolicy& policy, CodeAllocator& codes);

}  // namespace curto
