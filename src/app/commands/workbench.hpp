#pragma once

#include <memory>

#include "app/account_parts.hpp"
#include "app/write_path.hpp"

namespace curto::commands {

// What a command needs to change links as the API does.
class Workbench {
 public:
  static Result<std::unique_ptr<Workbench>> open(const Settings& settings);

  Workbench(const Settings& settings, PublicUrl public_url, Stores open_stores);

  PublicUrl url;
  Stores stores;
  AccountParts accounts;
  DomainDirectory domains;
  WritePath writes;
};

// The store is made if it is absent.
Result<Stores> open_for_writing(Settings settings);

// Fails for a store that nobody has used, as a mistyped setting gives: a copy of that would pass for a backup.
Status check_used(Database& database, const Settings& settings);

// The setting url, or else the one that `listen` has.
Result<PublicUrl> public_url(const Settings& settings, Endpoint listen);

}  // namespace curto::commands
