#pragma once

#include <optional>
#include <string>

#include "model/link.hpp"
#include "store/database.hpp"

// A workspace's idempotency keys of the last 24 hours.
namespace curto::idempotency_store {

struct Record {
  std::string request_hash;
  LinkName link;
};

// Until the transaction ends.
void lock(Connection& connection, WorkspaceId workspace, std::string_view key);
std::optional<Record> find(Connection& connection, WorkspaceId workspace, std::string_view key, Time now);
void insert(Connection& connection, WorkspaceId workspace, std::string_view key, const Record& record, Time now);

// Deletes some of the keys that have run out. True if there may be more.
Result<bool> prune(Database& database, Time now);

}  // namespace curto::idempotency_store
