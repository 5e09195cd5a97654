#pragma once

#include "accounts/domains/domain_directory.hpp"
#include "analytics/statistics.hpp"
#include "model/principal.hpp"
#include "transfer/import/text_input.hpp"

// What curto's own export holds besides links. Each takes the file from its start, and is safe to repeat.
namespace curto::transfer {

struct ExtrasTarget {
  Database& links;
  DomainDirectory& domains;
  Statistics& statistics;
  Principal principal;
  // Whether links go to the workspaces that the file names, and not all to the principal's.
  bool whole_install = false;
  const Clock& clock;
};

// Before the links, and only for a whole install: makes those that are absent.
Status make_workspaces_and_domains(TextInput& text, const ExtrasTarget& target);

// After the links: gives each that arrived its clicks, unless it has them already, and says how many got them. A link
// gets all of its clicks or none. It ends early once `go_on` returns false.
Result<std::int64_t> import_statistics(TextInput& text, const ExtrasTarget& target, FunctionRef<bool()> go_on);

}  // namespace curto::transfer
