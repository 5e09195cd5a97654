#pragma once

#include <span>

#include "accounts/policy_service.hpp"
#include "links/link_checker.hpp"
#include "links/no_such_link.hpp"
#include "store/group_commit.hpp"

namespace curto {

struct LinkEdit {
  // A new alias adds a code, and the old ones go on working. A later expiry or a higher limit revives an expired link.
  LinkInput input;
  // Setting it, either way, brings a deleted link back.
  std::optional<bool> enabled;
  // Adds the link's code on that domain.
  std::optional<std::string> domain;
  std::vector<std::string> add_tags;
  std::vector<std::string> remove_tags;
};

// Changes links. A call blocks until the changes are durable and hold on this node, and has a result for each name.
class LinkEditor {
 public:
  using Results = std::vector<Result<Link>>;

  LinkEditor(const LinkChecker& checker, const DomainDirectory& domains, PolicyService& policies, GroupCommit& writer)
      : checker_(checker), domains_(domains), policies_(policies), writer_(writer) {}

  // The outer error is the edit's own.
  Result<Results> edit(const Principal& principal, std::span<const LinkName> names, LinkEdit edit);
  Results remove(const Principal& principal, std::span<const LinkName> names);
  // Puts `new_tag`, or nothing if it is empty, in the place of `tag`: on deleted and taken-down links too.
  Results replace_tag(const Principal& principal, std::span<const LinkName> names, const std::string& tag,
                      const std::string& new_tag);

 private:
  // Puts each field but the password into the form in which it is stored.
  Status check(LinkEdit& edit, std::span<const LinkName> names, const WorkspacePolicy& policy) const;
  Results change(const Principal& principal, std::span<const LinkName> names,
                 FunctionRef<Status(Link&, Transaction&)> alter);

  const LinkChecker& checker_;
  const DomainDirectory& domains_;
  PolicyService& policies_;
  GroupCommit& writer_;
};

}  // namespace curto
