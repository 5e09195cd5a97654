#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "backends/postgres/postgres_hosts.hpp"
#include "store/database.hpp"

struct pg_result;

namespace curto {

// One session, in libpq's pipeline mode. Statements queue up until one needs an answer; then all go in one round trip.
class PostgresConnection final : public Connection {
 public:
  // Sets the session up, which may throw.
  PostgresConnection(PostgresHandle handle, Duration timeout);

  [[nodiscard]] Dialect dialect() const override { return Dialect::postgres; }
  void query(std::string_view sql, Params params, FunctionRef<void(const Row&)> on_row) override;
  void query_each(std::string_view sql, Params params, std::size_t width,
                  FunctionRef<void(std::size_t, const Row&)> on_row) override;
  void execute(std::string_view sql, Params params) override;
  void run_script(const std::string& sql) override;
  void lock(std::string_view name) override;

  // Sends what is queued, and waits for its outcome.
  void settle();
  // Throws unless the transaction is as durable as the server is set up to make it.
  void commit();
  void roll_back();

  [[nodiscard]] int socket() const;
  [[nodiscard]] bool reusable() const;
  [[nodiscard]] bool has_timed_out() const { return timed_out_; }
  [[nodiscard]] std::uint64_t rows_delivered() const { return rows_delivered_; }

 private:
  struct Clear {
    void operator()(pg_result* result) const;
  };
  using Reply = std::unique_ptr<pg_result, Clear>;
  using Deadline = std::chrono::steady_clock::time_point;

  struct Prepared {
    // Empty until the server is asked to prepare it, and again if that fails.
    std::string name;
    // 0 for a parameter that has only ever been NULL.
    std::vector<unsigned> types;
  };

  // A message whose reply has not been read.
  struct Awaited {
    Prepared* preparing = nullptr;
    bool has_rows = false;
  };

  void send(std::string_view sql, std::span<const Param> params, bool has_rows);
  Prepared* prepare(std::string_view sql, std::span<const unsigned> types);
  void deliver(FunctionRef<void(std::size_t, const Row&)> on_row);
  // Returns the replies that have rows.
  std::vector<Reply> exchange();
  Reply next_reply(Deadline deadline);
  [[nodiscard]] DatabaseError error_in(const pg_result* reply) const;
  void check(int outcome) const;

  std::string warning_;
  PostgresHandle handle_;
  Duration timeout_;
  std::map<std::string, Prepared, std::less<>> prepared_;
  std::uint64_t names_used_ = 0;
  std::vector<Awaited> awaited_;
  std::int64_t awaited_bytes_ = 0;
  std::uint64_t rows_delivered_ = 0;
  bool timed_out_ = false;
};

}  // namespace curto
