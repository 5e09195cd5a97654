#pragma once

#include <span>
#include <vector>

#include "store/group_commit.hpp"

namespace curto {

// What an automatic check made of a link.
struct Verdict {
  // With the destinations that the verdict is about. It is dropped if the link has lost one of them since, and a
  // clearing one also if it has gained one.
  Link link;
  // Nothing clears the link's warning. The same one with a later expiry renews it, and logs nothing.
  std::optional<Warning> warning;
  // For the audit log. The link's owners see it.
  std::string reason;
};

// Takes links down and flags them, in any workspace and in any state, in the bin too. A call blocks until the change
// is durable and holds on this node, under every code that the link has had.
class Moderator {
 public:
  explicit Moderator(GroupCommit& writer) : writer_(writer) {}

  // These four are for operators. Taking a link down again replaces the reason.
  Result<Link> take_down(const Principal& principal, const LinkName& name, std::string_view reason);
  // Also drops the link's reports and its warning, and overrules the warning's source.
  Result<Link> restore(const Principal& principal, const LinkName& name, std::string_view reason);
  Result<Link> flag(const Principal& principal, const LinkName& name, Threat threat, std::string_view reason);
  // Finds nothing wrong: drops the link's reports and its warning, and overrules the warning's source.
  Result<Link> clear(const Principal& principal, const LinkName& name, std::string_view reason);

  // For automatic checks; give a few hundred at most. A verdict that has nothing to change succeeds, as does one that
  // an operator's word overrides. A warning of Google's is cut to 30 minutes.
  std::vector<Status> apply(std::span<const Verdict> verdicts);

 private:
  using Alter = FunctionRef<Status(Link&, Transaction&, const std::string& reason)>;

  Result<Link> decide(const Principal& principal, const LinkName& name, std::string_view reason, Alter alter);

  GroupCommit& writer_;
};

}  // namespace curto
