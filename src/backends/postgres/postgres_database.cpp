#include "backends/postgres/postgres_database.hpp"

#include <atomic>

#include "backends/connection_pool.hpp"
#include "backends/postgres/libpq.hpp"
#include "backends/postgres/postgres_connection.hpp"
#include "base/log.hpp"
#include "base/trace.hpp"

namespace curto {
namespace {

using Scope = DatabaseError::Scope;

// The first connection always gets this long, since a machine that is just starting is slow.
constexpr Duration kLongestConnect{5'000};

// The identifier tells clusters apart, the timeline promotions and recoveries, and the two OIDs a restored dump.
// A primary's control file learns of a promotion only at the next checkpoint, so the WAL's name is asked instead.
constexpr std::string_view kLineage = R"(
SELECT concat_ws('-',
  (SELECT system_identifier FROM pg_control_system()),
  CASE WHEN pg_is_in_recovery()
    THEN lpad(upper(to_hex(GREATEST((SELECT timeline_id FROM pg_control_checkpoint()),
                                    (SELECT min_recovery_end_timeline FROM pg_control_recovery())))), 8, '0')
    ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END,
  (SELECT oid FROM pg_database WHERE datname = current_database()),
  CAST(to_regclass('migrations') AS OID)))";

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(PostgresOptions options, std::vector<PostgresHost> hosts, const Clock& clock)
      : options_(std::move(options)),
        hosts_(std::move(hosts)),
        pool_(fmt::format("PostgreSQL (`{}`)", options_.setting), options_.connections, options_.timeout, clock,
              [this] { return connect(std::min(options_.timeout, kLongestConnect)); }) {}

  Status connect_first() {
    auto connection = connect(kLongestConnect);
    if (!connection) return connection.error();
    pool_.adopt(std::move(*connection));
    return {};
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::postgres; }

  Status read(FunctionRef<void(Connection&)> work) override {
    return run(Retry::if_lost, [&](PostgresConnection& connection) {
      work(connection);
      connection.settle();
      return Status{};
    });
  }

  Status read_snapshot(FunctionRef<void(Connection&)> work) override {
    return run(Retry::if_lost, [&](PostgresConnection& connection) {
      connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY", {});
      // It locks no row, and an export may wait long for its reader.
      connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0", {});
      work(connection);
      connection.commit();
      return Status{};
    });
  }

  Status write(FunctionRef<Status(Connection&)> work) override {
    return run(Retry::never, [&](PostgresConnection& connection) {
      connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED", {});
      Status status = work(connection);
      if (status) connection.commit();
      return status;
    });
  }

  std::string lineage(Connection& connection) override {
    std::string name;
    connection.query(kLineage, {}, [&](const Row& row) { name = row.text(0); });
    return name;
  }

 private:
  enum class Retry : std::uint8_t { never, if_lost };
  using Work = FunctionRef<Status(PostgresConnection&)>;

  // Leaves no transaction open, and throws only if the server failed.
  static Status attempt(PostgresConnection& connection, Work work) {
    Status status;
    try {
      status = work(connection);
    } catch (const DatabaseError& failure) {
      if (failure.scope() == Scope::database) throw;
      status = failure.to_error();
    }
    if (!status) connection.roll_back();
    return status;
  }

  Status run(Retry retry, Work work) {
    trace::Span span(retry == Retry::never            ? "postgresql write"
                     : options_.setting == "replicas" ? "postgresql replica read"
                                                      : "postgresql read");
    for (;; retry = Retry::never) {
      const auto loan = pool_.borrow();
      if (!loan) return span.fail(loan.error());
      PostgresConnection& connection = **loan;
      const std::uint64_t rows_before = connection.rows_delivered();
      try {
        Status status = attempt(connection, work);
        loan->server_answered();
        return status;
      } catch (const DatabaseError& failure) {
        loan->server_failed(failure.what());
        if (retry == Retry::never || connection.has_timed_out() || connection.rows_delivered() != rows_before) {
          return span.fail(failure.to_error());
        }
      }
    }
  }

  Result<std::unique_ptr<PostgresConnection>> connect(Duration timeout) {
    Result<PostgresArrival> arrival =
        connect_to_any(hosts_, options_.needs_primary ? last_host_.load() : 0, timeout, options_.setting);
    if (!arrival) return arrival.error();
    // A deposed primary may not know it yet, and the pool must never write to two.
    if (last_host_.exchange(arrival->host) != arrival->host && options_.needs_primary) pool_.retire_all();
    const char* const encoding = PQparameterStatus(arrival->handle.get(), "server_encoding");
    if (encoding == nullptr || std::string_view(encoding) != "UTF8") {
      return invalid(options_.setting,
                     fmt::format("The database that `{}` names must have the encoding UTF8.", options_.setting));
    }
    try {
      return std::make_unique<PostgresConnection>(std::move(arrival->handle), options_.timeout);
    } catch (const DatabaseError& failure) {
      return unavailable(fmt::format("Cannot use the PostgreSQL server that `{}` names.", options_.setting),
                         failure.what());
    }
  }

  PostgresOptions options_;
  std::vector<PostgresHost> hosts_;
  std::atomic<std::size_t> last_host_{0};
  ConnectionPool<PostgresConnection> pool_;
};

}  // namespace

Result<std::unique_ptr<Database>> open_postgres(const PostgresOptions& options, const Clock& clock) {
  auto hosts = parse_postgres_url(options.url, options.setting, options.needs_primary);
  if (!hosts) return hosts.error();
  auto database = std::make_unique<PostgresDatabase>(options, std::move(*hosts), clock);
  if (const Status connected = database->connect_first(); !connected) {
    if (!options.may_be_down || connected.error().kind != ErrorKind::unavailable) return connected.error();
    log::warning("{}", connected.error().describe());
  }
  return std::unique_ptr<Database>(std::move(database));
}

}  // namespace curto
