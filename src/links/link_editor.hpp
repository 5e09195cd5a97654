#pragma once

#include "links/link_input.hpp"
#include "model/principal.hpp"
#include "store/group_commit.hpp"

namespace curto {

// Also for another workspace's link, whose existence is not told.
Error no_such_link();

// Changes links. A call blocks until the change is durable and holds on this node.
class LinkEditor {
 public:
  LinkEditor(const LinkRules& rules, GroupCommit& writer) : rules_(rules), writer_(writer) {}

  // A new alias adds a code; the old ones go on working. Setting `enabled`, either way, brings a
  // deleted link back. A later expiry brings an expired one back.
  Result<Link> edit(const Principal& principal, const LinkName& name, LinkInput input, std::optional<bool> enabled);
  Status remove(const Principal& principal, const LinkName& name);

 private:
  Result<Link> change(const Principal& principal, const LinkName& name, FunctionRef<Status(Link&, Time)> alter);

  const LinkRules& rules_;
  GroupCommit& writer_;
};

}  // namespace curto
