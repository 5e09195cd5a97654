#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "base/function_ref.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

// What SQLite and PostgreSQL have in common. Statements are written once, in SQL that both accept, with $1, $2, ...
// Columns are whole numbers of any width (also for times and truth values), TEXT or BYTEA.
namespace curto {

enum class Dialect : std::uint8_t { sqlite, postgres };

// Marks a parameter as bytes, not text.
struct Blob {
  std::string_view bytes;
};

// A statement's parameter. It borrows text and bytes.
class Param {
 public:
  using Value = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;

  Param(std::nullopt_t /*null*/) {}
  Param(std::integral auto number) : value_(static_cast<std::int64_t>(number)) {}
  Param(Time time) : value_(to_millis(time)) {}
  Param(std::string_view text) : value_(text) {}
  Param(const std::string& text) : value_(std::string_view(text)) {}
  Param(const char* text) : value_(std::string_view(text)) {}
  Param(Blob blob) : value_(blob) {}
  template <typename T>
  Param(const std::optional<T>& maybe) : value_(maybe ? Param(*maybe).value() : Value{}) {}

  [[nodiscard]] const Value& value() const { return value_; }

 private:
  Value value_;
};

// A braced list at the call, or a vector.
class Params : public std::span<const Param> {
 public:
  using span::span;
  Params() = default;
  Params(std::initializer_list<Param> list) : span(list.begin(), list.size()) {}
};

// Valid only inside the callback that is given it. NULL reads as 0 or as empty.
class Row {
 public:
  virtual ~Row() = default;
  [[nodiscard]] virtual bool is_null(int column) const = 0;
  // Also for COUNT, and for SUM under CAST(... AS BIGINT).
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  // TEXT or BYTEA.
  [[nodiscard]] virtual std::string_view text(int column) const = 0;

  [[nodiscard]] Time time(int column) const { return from_millis(integer(column)); }
  [[nodiscard]] std::optional<Time> optional_time(int column) const {
    return is_null(column) ? std::nullopt : std::optional(time(column));
  }
};

// Thrown by a Connection, so that SQL reads straight down. It never leaves Database::read or Database::write.
class DatabaseError : public std::runtime_error {
 public:
  enum class Scope : std::uint8_t {
    statement,  // these statements failed; others may work
    database,   // down, full, read-only or not answering
  };

  DatabaseError(Scope scope, const std::string& cause) : runtime_error(cause), scope_(scope) {}

  [[nodiscard]] Scope scope() const { return scope_; }
  [[nodiscard]] Error to_error() const {
    return unavailable("The service cannot use its database. Try again shortly.", what());
  }

 private:
  Scope scope_;
};

// One thread's use of the database. Statements are prepared once and kept, by their text, up to a bound.
// A row callback must not use the connection.
class Connection {
 public:
  virtual ~Connection() = default;
  [[nodiscard]] virtual Dialect dialect() const = 0;

  virtual void query(std::string_view sql, Params params, FunctionRef<void(const Row&)> on_row) = 0;

  // Runs one statement once for each run of `width` parameters, in one round trip. `on_row` is told which run.
  virtual void query_each(std::string_view sql, Params params, std::size_t width,
                          FunctionRef<void(std::size_t run, const Row&)> on_row) = 0;

  // For a statement whose result is not needed. It costs no round trip: it may be sent along with the next query or
  // the commit, and its failure is then thrown from there.
  virtual void execute(std::string_view sql, Params params) = 0;

  // Several statements without parameters, for schemas. It is not prepared, and has no time limit.
  virtual void run_script(const std::string& sql) = 0;

  // Inside Database::write: keeps every other transaction that locks `name` out until this one ends.
  virtual void lock(std::string_view name) = 0;

  // The first column of the first row, unless there is none or it is NULL.
  std::optional<std::int64_t> query_integer(std::string_view sql, Params params = {}) {
    std::optional<std::int64_t> value;
    query(sql, params, [&](const Row& row) {
      if (!value && !row.is_null(0)) value = row.integer(0);
    });
    return value;
  }
};

// Any thread but an event loop may call it; calls block. A DatabaseError comes back as an `unavailable` error.
class Database {
 public:
  virtual ~Database() = default;
  [[nodiscard]] virtual Dialect dialect() const = 0;

  // Each statement sees at least what the one before it saw. `work` may be run again on a fresh connection, but only
  // if it has been given no row yet.
  virtual Status read(FunctionRef<void(Connection&)> work) = 0;

  // Like read(), but all statements see the database as of one moment.
  virtual Status read_snapshot(FunctionRef<void(Connection&)> work) = 0;

  // One transaction, rolled back if `work` returns an error. Success means that it is durable. After an `unavailable`
  // error it may still have been committed. On PostgreSQL others run beside it (READ COMMITTED): see lock().
  virtual Status write(FunctionRef<Status(Connection&)> work) = 0;

  // A name for the history that `connection` is on. It changes when a standby is promoted or a copy is restored,
  // which are the times when committed rows may have been lost.
  virtual std::string lineage(Connection& connection) = 0;

  // read(), for work that returns a value.
  template <typename Work>
  auto fetch(const Work& work) -> Result<std::invoke_result_t<Work, Connection&>> {
    std::invoke_result_t<Work, Connection&> value{};
    const Status status = read([&](Connection& connection) { value = work(connection); });
    if (!status) return status.error();
    return value;
  }

  // write(), for work that has no error of its own.
  Status apply(FunctionRef<void(Connection&)> work) {
    return write([&](Connection& connection) {
      work(connection);
      return Status{};
    });
  }
};

}  // namespace curto
