#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/settings.hpp"
#include "model/alias.hpp"
#include "model/link.hpp"
#include "model/public_url.hpp"

namespace curto {

// A link's fields as a caller gave them, not checked yet. One that is absent keeps its value, or its default.
struct LinkInput {
  std::optional<std::string> destination;
  std::optional<std::string> alias;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> tags;
  // Present and empty means never.
  std::optional<std::optional<Time>> expires_at;
  std::optional<std::int64_t> redirect_type;
  std::optional<bool> forward_query;

  // For input that has been checked.
  void apply_to(LinkSettings& settings) const;
};

// The rules that a create and an edit share. Any thread may call it.
class LinkRules {
 public:
  LinkRules(const Settings& settings, const PublicUrl& url)
      : url_(url), alias_policy_(settings.protected_names), allow_private_(settings.allow_private_destinations) {}

  // Puts each field into the form in which it is stored.
  Status check(LinkInput& input) const;
  // The domain that a caller names; empty means the default one.
  [[nodiscard]] Result<DomainId> find_domain(std::string_view name) const;

 private:
  [[nodiscard]] Result<std::string> check_destination(std::string_view text) const;
  [[nodiscard]] Result<std::string> check_alias(std::string_view text) const;

  const PublicUrl& url_;
  AliasPolicy alias_policy_;
  bool allow_private_;
};

}  // namespace curto
