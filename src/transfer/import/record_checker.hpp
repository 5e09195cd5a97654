#pragma once

#include <map>
#include <string>
#include <vector>

#include "accounts/policy_service.hpp"
#include "links/link_checker.hpp"
#include "transfer/import/entry.hpp"
#include "transfer/import/record.hpp"

namespace curto::transfer {

// A dry run numbers from here the domains that the import itself would make.
constexpr DomainId kFirstUnmadeDomain = DomainId{1} << 31U;

// Makes every check of a create but the alias policy, and finds each link's workspace and domain. For one import.
class RecordChecker {
 public:
  struct Parts {
    const LinkChecker& checker;
    const DomainDirectory& domains;
    PolicyService& policies;
    const PublicUrl& url;
    Database& database;
  };

  // With `whole_install`, a record goes to the workspace that it names.
  RecordChecker(const Parts& parts, const Principal& principal, bool whole_install, bool dry_run)
      : parts_(parts), principal_(principal), whole_install_(whole_install), dry_run_(dry_run) {}

  // A bad record gives an entry that is skipped. An error means that the store cannot be read.
  Result<Entry> check(Record& record, Time now);

  // For the report.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  Status check_owner(const Record& record, Entry& entry);
  Status check_destination(Entry& entry) const;
  Status check_rules(Entry& entry) const;
  Status check_settings(Entry& entry) const;
  void check_state(Record& record, Entry& entry, Time now) const;
  Status check_names(const Record& record, Entry& entry);
  DomainId find_domain(const Record& record, const std::string& name, WorkspaceId workspace);
  [[nodiscard]] Result<LinkName> check_code(DomainId domain, std::string_view code) const;

  Parts parts_;
  const Principal& principal_;
  bool whole_install_;
  bool dry_run_;
  std::map<std::string, WorkspaceId> workspaces_;
  // How many codes each had. The empty name stands for those that there was no room to list.
  std::map<std::string, std::int64_t> unknown_domains_;
};

}  // namespace curto::transfer
