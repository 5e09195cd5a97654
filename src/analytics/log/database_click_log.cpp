#include "analytics/log/database_click_log.hpp"

namespace curto {
namespace {

// A claim that runs out too early costs only repeated work.
constexpr std::chrono::seconds kClaimTime{3};

constexpr std::string_view kUnclaimed =
    "SELECT id, length(batch) FROM click_log WHERE NOT EXISTS "
    "(SELECT 1 FROM click_log_claims claim WHERE claim.id = click_log.id AND expires_at > $1) ORDER BY id LIMIT $2";

class DatabaseClickLog final : public ClickLog {
 public:
  DatabaseClickLog(Database& database, const Clock& clock) : database_(database), clock_(clock) {}

  Status append(std::span<const std::string> batches) override {
    return database_.apply([&](Connection& connection) {
      for (const std::string& batch : batches) {
        connection.execute("INSERT INTO click_log (batch) VALUES ($1)", {Blob{batch}});
      }
    });
  }

  Result<std::vector<std::string>> take(std::size_t bytes) override {
    std::vector<Param> ids;
    std::vector<std::string> batches;
    const Status status = database_.apply([&](Connection& connection) {
      connection.lock("click_log");
      const Time now = clock_.now();
      std::size_t size = 0;
      connection.query(kUnclaimed, {now, kMostBatchesTaken}, [&](const Row& row) {
        if (size >= bytes) return;
        ids.emplace_back(row.integer(0));
        size += row.integer(1);
      });
      for (const Param& id : ids) {
        connection.execute(
            "INSERT INTO click_log_claims (id, expires_at) VALUES ($1, $2) "
            "ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at",
            {id, now + kClaimTime});
      }
      connection.query_each("SELECT batch FROM click_log WHERE id = $1", ids, 1,
                            [&](std::size_t /*run*/, const Row& row) { batches.emplace_back(row.text(0)); });
    });
    if (!status) return status.error();
    taken_.insert(taken_.end(), ids.begin(), ids.end());
    return batches;
  }

  Status acknowledge() override {
    Status status = database_.apply([&](Connection& connection) {
      connection.lock("click_log");
      for (const Param& id : taken_) {
        connection.execute("DELETE FROM click_log WHERE id = $1", {id});
        connection.execute("DELETE FROM click_log_claims WHERE id = $1", {id});
      }
    });
    // After a failure the claims run out, and the batches are delivered again.
    taken_.clear();
    return status;
  }

 private:
  Database& database_;
  const Clock& clock_;
  std::vector<Param> taken_;
};

}  // namespace

std::unique_ptr<ClickLog> make_database_click_log(Database& database, const Clock& clock) {
  return std::make_unique<DatabaseClickLog>(database, clock);
}

}  // namespace curto
