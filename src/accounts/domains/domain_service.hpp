#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "accounts/domains/domain_change.hpp"
#include "accounts/domains/domain_directory.hpp"

namespace curto {

// As a caller gave them. One that is absent keeps its value, and an empty URL clears it.
struct DomainInput {
  std::optional<bool> shared;
  std::optional<std::string> root_url;
  std::optional<std::string> not_found_url;
};

struct DomainPage {
  std::vector<DomainEntry> entries;
  // Empty after the last page.
  std::string next_cursor;
};

// Adds, lists, edits and removes domains. A change holds on this node when the call returns. Calls block.
// Another workspace's domain is not found, unless it is shared or the caller is an operator.
class DomainService {
 public:
  // Refuses a landing URL for its reputation. It is never called inside a transaction.
  using CheckLanding = std::function<Status(const Principal&, std::string_view destination, const std::string& field)>;

  DomainService(Database& primary, DomainDirectory& directory, const PublicUrl& url, bool allow_private,
                const Clock& clock, CheckLanding check_landing)
      : primary_(primary),
        directory_(directory),
        url_(url),
        allow_private_(allow_private),
        check_landing_(std::move(check_landing)),
        clock_(clock) {}

  // By name. The first page also has the default domain, at its start.
  Result<DomainPage> list(const Principal& principal, std::string_view cursor, std::size_t limit);
  Result<DomainEntry> get(const Principal& principal, std::string_view name);
  // A claim, unless the caller is an operator. It does not tell whether another workspace has the name.
  Result<DomainEntry> add(const Principal& principal, std::string_view name, DomainInput input);
  Result<DomainEntry> edit(const Principal& principal, std::string_view name, DomainInput input);
  Status remove(const Principal& principal, std::string_view name);

 private:
  // As it is stored, which is empty for the default domain.
  [[nodiscard]] Result<std::string> stored_name(std::string_view name) const;
  [[nodiscard]] Result<DomainEntry> find(Connection& connection, const Principal& principal,
                                         std::string_view name) const;
  Status check(const Principal& principal, std::string_view name, DomainInput& input) const;
  Result<DomainEntry> change(const Principal& principal, FunctionRef<Result<DomainEntry>(DomainChange&)> work);

  Database& primary_;
  DomainDirectory& directory_;
  const PublicUrl& url_;
  bool allow_private_;
  CheckLanding check_landing_;
  const Clock& clock_;
};

}  // namespace curto
