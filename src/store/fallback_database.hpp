#pragma once

#include <vector>

#include "store/database.hpp"

namespace curto {

// Reads from the primary, and from a replica only while that fails: for what a node cannot serve without.
class FallbackDatabase final : public Database {
 public:
  FallbackDatabase(Database& primary, std::vector<Database*> replicas)
      : primary_(primary), replicas_(std::move(replicas)) {}

  [[nodiscard]] Dialect dialect() const override { return primary_.dialect(); }
  Status read(FunctionRef<void(Connection&)> work) override { return on_any(&Database::read, work); }
  Status read_snapshot(FunctionRef<void(Connection&)> work) override { return on_any(&Database::read_snapshot, work); }
  Status write(FunctionRef<Status(Connection&)> work) override { return primary_.write(work); }
  std::string lineage(Connection& connection) override { return primary_.lineage(connection); }

 private:
  Status on_any(decltype(&Database::read) how, FunctionRef<void(Connection&)> work) {
    // Work that has begun may hold half of its rows, so it is not run again.
    bool begun = false;
    const auto begin = [&](Connection& connection) {
      connection.query_integer("SELECT 1");
      begun = true;
      work(connection);
    };
    Status status = replicas_.empty() ? (primary_.*how)(work) : (primary_.*how)(begin);
    for (Database* replica : replicas_) {
      if (!status && !begun && (replica->*how)(begin)) return {};
    }
    return status;
  }

  Database& primary_;
  std::vector<Database*> replicas_;
};

}  // namespace curto
