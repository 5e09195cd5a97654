#pragma once

#include <span>

#include "accounts/domains/domain_directory.hpp"
#include "accounts/password_hasher.hpp"
#include "base/settings.hpp"
#include "links/link_input.hpp"
#include "model/alias.hpp"
#include "model/principal.hpp"
#include "model/public_url.hpp"
#include "model/workspace_policy.hpp"

namespace curto {

class Reputation;

// The checks that a create and an edit share. Any thread but an event loop may call it.
class LinkChecker {
 public:
  LinkChecker(const Settings& settings, const PublicUrl& url, const DomainDirectory& domains, PasswordHasher& hasher,
              Reputation& reputation)
      : url_(url),
        domains_(domains),
        hasher_(hasher),
        reputation_(reputation),
        alias_policy_(settings.protected_names),
        allow_private_(settings.allow_private_destinations) {}

  // Puts each field but the password into the form in which it is stored.
  Status check(LinkInput& input, const WorkspacePolicy& policy) const;
  // The layers of reputation that depend on who asks, for what has passed check(). They refuse, or set a warning, and
  // may wait seconds for a provider. There is a status for each link.
  std::vector<Status> screen(const Principal& principal, std::span<Link* const> links) const;
  // Slow on purpose, so it comes after every other check.
  Status hash_password(LinkInput& input) const;

  [[nodiscard]] Result<std::string> check_destination(std::string_view text) const;
  [[nodiscard]] Result<std::string> check_alias(std::string_view text, const WorkspacePolicy& policy) const;

  [[nodiscard]] Reputation& reputation() const { return reputation_; }

 private:
  [[nodiscard]] Result<Rules> check_rules(Rules rules) const;

  const PublicUrl& url_;
  const DomainDirectory& domains_;
  PasswordHasher& hasher_;
  Reputation& reputation_;
  AliasPolicy alias_policy_;
  bool allow_private_;
};

}  // namespace curto
