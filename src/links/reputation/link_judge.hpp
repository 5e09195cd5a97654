#pragma once

#include "abuse/reputation/reputation.hpp"
#include "links/moderation/moderator.hpp"

namespace curto {

// Brings the warnings of stored links in line with their reputation. One thread at a time may use it.
class LinkJudge {
 public:
  LinkJudge(Reputation& reputation, Moderator& moderator, LocalLists local, Time now)
      : reputation_(reputation), moderator_(moderator), local_(std::move(local)), now_(now) {}

  // By all that this node knows itself. True if the providers have a say on the link too.
  Result<bool> judge_locally(const Link& link);
  Status judge_by(const Link& link, const Advice& advice);

  // Stores what has changed.
  Status apply();

 private:
  // True if its warning no longer holds.
  Result<bool> review_warning(const Link& link);
  Status lift(const Link& link);
  void replace(const Link& link, const std::optional<Warning>& next);
  void flag(const Link& link, Warning warning, std::string_view reason);

  Reputation& reputation_;
  Moderator& moderator_;
  LocalLists local_;
  Time now_;
  std::vector<Verdict> verdicts_;
};

}  // namespace curto
