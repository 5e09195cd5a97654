#include "backends/postgres/postgres_connection.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <climits>

#include "backends/postgres/libpq.hpp"
#include "backends/postgres/postgres_values.hpp"
#include "store/lock_number.hpp"

namespace curto {
namespace {

using Scope = DatabaseError::Scope;
using Steady = std::chrono::steady_clock;

constexpr std::uint64_t kStatementsKept = 400;
constexpr std::size_t kLongestQueue = 4'000;
constexpr std::int64_t kLargestQueue = 4'000'000;
constexpr int kBinary = 1;
// Lets the server's own timeout speak first, which tells a slow statement from a silent server.
constexpr Duration kGrace{250};

constexpr std::string_view kSetUpSession = R"(
SELECT set_config('statement_timeout', CAST($1 AS TEXT), false),
       set_config('idle_in_transaction_session_timeout', '5s', false),
       set_config('synchronous_commit', COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), false),
       set_config('client_min_messages', 'warning', false),
       set_config('jit', 'off', false))";

std::string_view field(const PGresult* reply, int code) {
  const char* const text = PQresultErrorField(reply, code);
  return text == nullptr ? "" : text;
}

void keep_warning(void* warning, const PGresult* notice) {
  if (field(notice, PG_DIAG_SEVERITY_NONLOCALIZED) == "WARNING") {
    *static_cast<std::string*>(warning) = field(notice, PG_DIAG_MESSAGE_PRIMARY);
  }
}

bool is_success(const PGresult* reply) {
  const ExecStatusType status = PQresultStatus(reply);
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY;
}

}  // namespace

void PostgresConnection::Clear::operator()(pg_result* result) const { PQclear(result); }

PostgresConnection::PostgresConnection(PostgresHandle handle, Duration timeout)
    : handle_(std::move(handle)), timeout_(timeout) {
  PQsetNoticeReceiver(handle_.get(), keep_warning, &warning_);
  PQsetnonblocking(handle_.get(), 1);
  check(PQenterPipelineMode(handle_.get()));
  execute(kSetUpSession, {timeout.count()});
  settle();
}

void PostgresConnection::query(std::string_view sql, Params params, FunctionRef<void(const Row&)> on_row) {
  send(sql, params, true);
  deliver([&](std::size_t /*run*/, const Row& row) { on_row(row); });
}

void PostgresConnection::query_each(std::string_view sql, Params params, std::size_t width,
                                    FunctionRef<void(std::size_t, const Row&)> on_row) {
  if (params.empty()) return;
  for (std::size_t at = 0; at < params.size(); at += width) send(sql, params.subspan(at, width), true);
  deliver(on_row);
}

void PostgresConnection::execute(std::string_view sql, Params params) {
  send(sql, params, false);
  if (awaited_.size() >= kLongestQueue || awaited_bytes_ >= kLargestQueue) settle();
}

void PostgresConnection::run_script(const std::string& sql) {
  settle();
  check(PQexitPipelineMode(handle_.get()));
  check(PQsendQuery(handle_.get(), ("SET LOCAL statement_timeout = 0;\n" + sql).c_str()));
  Reply failure;
  while (Reply reply = next_reply(Deadline::max())) {
    if (!failure && !is_success(reply.get())) failure = std::move(reply);
  }
  check(PQenterPipelineMode(handle_.get()));
  if (failure) throw error_in(failure.get());
}

void PostgresConnection::lock(std::string_view name) {
  execute(kTakeLock, {lock_number(name)});
  settle();
}

void PostgresConnection::settle() {
  if (!awaited_.empty()) exchange();
}

void PostgresConnection::commit() {
  warning_.clear();
  send("COMMIT", {}, true);
  if (std::string_view(PQcmdStatus(exchange().front().get())) != "COMMIT") {
    throw DatabaseError(Scope::statement, "the transaction was rolled back");
  }
  // When the wait for a standby is cut short, the server only warns, and reports success.
  if (!warning_.empty()) throw DatabaseError(Scope::statement, "the commit may not be durable: " + warning_);
}

void PostgresConnection::roll_back() {
  // A failure among them would make the server skip the ROLLBACK.
  try {
    settle();
  } catch (const DatabaseError& failure) {
    if (failure.scope() == Scope::database) throw;
  }
  if (PQtransactionStatus(handle_.get()) == PQTRANS_IDLE) return;
  execute("ROLLBACK", {});
  settle();
}

int PostgresConnection::socket() const { return PQsocket(handle_.get()); }

bool PostgresConnection::reusable() const {
  return awaited_.empty() && PQtransactionStatus(handle_.get()) == PQTRANS_IDLE && names_used_ < kStatementsKept;
}

void PostgresConnection::send(std::string_view sql, std::span<const Param> params, bool has_rows) {
  const PostgresParams bound(params);
  const int count = static_cast<int>(params.size());
  if (const Prepared* statement = prepare(sql, bound.types)) {
    check(PQsendQueryPrepared(handle_.get(), statement->name.c_str(), count, bound.values.data(), bound.lengths.data(),
                              bound.formats.data(), kBinary));
  } else {
    check(PQsendQueryParams(handle_.get(), std::string(sql).c_str(), count, bound.types.data(), bound.values.data(),
                            bound.lengths.data(), bound.formats.data(), kBinary));
  }
  awaited_.push_back({.has_rows = has_rows});
  for (const int length : bound.lengths) awaited_bytes_ += length;
}

// Null once the session has its fill of statements. The pool then replaces it.
PostgresConnection::Prepared* PostgresConnection::prepare(std::string_view sql, std::span<const unsigned> types) {
  auto found = prepared_.find(sql);
  const auto fits = [](unsigned given, unsigned declared) { return given == 0 || given == declared; };
  if (found != prepared_.end() && !found->second.name.empty() && std::ranges::equal(types, found->second.types, fits)) {
    return &found->second;
  }
  if (names_used_ >= kStatementsKept) return nullptr;
  if (found == prepared_.end()) found = prepared_.emplace(sql, Prepared{}).first;
  Prepared& statement = found->second;
  statement.name = fmt::format("s{}", ++names_used_);
  statement.types.resize(types.size());
  std::ranges::transform(types, statement.types, statement.types.begin(),
                         [](unsigned given, unsigned declared) { return given == 0 ? declared : given; });
  check(PQsendPrepare(handle_.get(), statement.name.c_str(), found->first.c_str(), static_cast<int>(types.size()),
                      statement.types.data()));
  awaited_.push_back({.preparing = &statement});
  return &statement;
}

void PostgresConnection::deliver(FunctionRef<void(std::size_t, const Row&)> on_row) {
  const std::vector<Reply> replies = exchange();
  for (std::size_t run = 0; run < replies.size(); ++run) {
    for (int row = 0; row < PQntuples(replies[run].get()); ++row) {
      ++rows_delivered_;
      on_row(run, PostgresRow(replies[run].get(), row));
    }
  }
}

std::vector<PostgresConnection::Reply> PostgresConnection::exchange() {
  const auto next = [&] { return next_reply(Steady::now() + timeout_ + kGrace); };
  check(PQpipelineSync(handle_.get()));
  std::vector<Reply> with_rows;
  Reply failure;
  for (const Awaited& message : awaited_) {
    Reply reply = next();
    if (!is_success(reply.get())) {
      if (message.preparing != nullptr) message.preparing->name.clear();
      if (!failure) failure = std::move(reply);
      if (error_in(failure.get()).scope() == Scope::database) throw error_in(failure.get());
    } else if (message.has_rows) {
      with_rows.push_back(std::move(reply));
    }
    next();  // the null that ends each message's replies
  }
  // Outside a transaction, statements commit at the sync, and so may fail there.
  const Reply sync = next();
  if (PQresultStatus(sync.get()) != PGRES_PIPELINE_SYNC)
    throw DatabaseError(Scope::database, error_in(sync.get()).what());
  awaited_.clear();
  awaited_bytes_ = 0;
  if (failure) throw error_in(failure.get());
  return with_rows;
}

PostgresConnection::Reply PostgresConnection::next_reply(Deadline deadline) {
  while (PQisBusy(handle_.get()) != 0) {
    const int unsent = PQflush(handle_.get());
    check(unsent >= 0 ? 1 : 0);
    // Sending may have read the reply, and then the socket has nothing more to wake us with.
    if (PQisBusy(handle_.get()) == 0) break;
    const std::int64_t left = std::chrono::ceil<Duration>(deadline - Steady::now()).count();
    pollfd watched{.fd = socket(), .events = static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN)};
    if (poll(&watched, 1, static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX))) == 0) {
      timed_out_ = true;
      throw DatabaseError(Scope::database, fmt::format("no answer within {} ms", timeout_.count()));
    }
    check(PQconsumeInput(handle_.get()));
  }
  return Reply(PQgetResult(handle_.get()));
}

// The detail line is left out, since it quotes the values of the row.
DatabaseError PostgresConnection::error_in(const pg_result* reply) const {
  const std::string_view state = field(reply, PG_DIAG_SQLSTATE);
  if (state.empty()) return {Scope::database, last_postgres_error(handle_.get())};
  // A Citus coordinator passes on the trouble of one worker as a plain ERROR, whatever its SQLSTATE.
  const bool ends_session = field(reply, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR";
  const bool read_only = state == "25006";
  const bool disk_full = state == "53100";
  return {ends_session || read_only || disk_full ? Scope::database : Scope::statement,
          fmt::format("{} [{}]", field(reply, PG_DIAG_MESSAGE_PRIMARY), state)};
}

void PostgresConnection::check(int outcome) const {
  if (outcome == 0) throw DatabaseError(Scope::database, last_postgres_error(handle_.get()));
}

}  // namespace curto
