#pragma once

#include "accounts/account_change.hpp"
#include "accounts/key_service.hpp"
#include "accounts/policy_service.hpp"

namespace curto {

// The way in which every service reads and changes accounts. Calls block.
class AccountBook {
 public:
  AccountBook(Database& primary, KeyService& keys, PolicyService& policies, const Clock& clock)
      : primary_(primary), keys_(keys), policies_(policies), clock_(clock) {}

  [[nodiscard]] Time now() const { return clock_.now(); }

  // `work` takes a Connection, and returns a plain value.
  auto read(const auto& work) { return primary_.fetch(work); }

  // `work` takes an AccountChange, and returns a Result. An error undoes it all. A change holds on this node at once.
  template <typename Work>
  std::invoke_result_t<Work, AccountChange&> change(const Principal& actor, const Work& work) {
    std::optional<std::invoke_result_t<Work, AccountChange&>> result;
    const Status written = primary_.write([&](Connection& connection) -> Status {
      AccountChange steps(connection, actor, clock_.now());
      // Asked again under the lock, so that two owners cannot remove each other.
      if (current_role(connection, actor, steps.now) < actor.role) return forbidden("Your role has just been changed.");
      result.emplace(work(steps));
      return *result ? Status{} : result->error();
    });
    if (!written) return written.error();
    keys_.forget();
    policies_.forget();
    return std::move(*result);
  }

 private:
  Database& primary_;
  KeyService& keys_;
  PolicyService& policies_;
  const Clock& clock_;
};

}  // namespace curto
