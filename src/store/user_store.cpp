#include "store/user_store.hpp"

#include <fmt/core.h>

#include "store/account_store.hpp"
#include "store/rows.hpp"

namespace curto::user_store {
namespace {

const std::string kUsers =
    "SELECT id, email, name, password_hash, is_operator, totp_secret, totp_step, created_at FROM users "
    "WHERE identity IS NOT NULL AND ";

User read_user(const Row& row) {
  return {{row.integer(0), std::string(row.text(1)), std::string(row.text(2))},
          std::string(row.text(3)),
          row.integer(4) != 0,
          std::string(row.text(5)),
          row.integer(6),
          row.time(7)};
}

}  // namespace

void insert_user(Connection& connection, User& user, std::string_view identity) {
  user.id = account_store::next_id(connection, "users");
  connection.execute(
      "INSERT INTO users (id, identity, email, name, password_hash, is_operator, totp_secret, totp_step, created_at) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
      {user.id, identity, user.email, user.name, user.password_hash, user.is_operator, Blob{user.totp_secret},
       user.totp_step, user.created_at});
}

void update_user(Connection& connection, const User& user) {
  connection.execute(
      "UPDATE users SET email = $2, name = $3, password_hash = $4, is_operator = $5, totp_secret = $6, totp_step = $7 "
      "WHERE id = $1",
      {user.id, user.email, user.name, user.password_hash, user.is_operator, Blob{user.totp_secret}, user.totp_step});
}

void remove_user(Connection& connection, UserId id) {
  delete_logins(connection, id, "");
  set_recovery_codes(connection, id, {});
  connection.execute(
      "UPDATE users SET identity = NULL, password_hash = '', is_operator = 0, totp_secret = $2, totp_step = 0 WHERE id "
      "= $1",
      {id, Blob{""}});
}

std::optional<User> find_user(Connection& connection, UserId id) {
  return query_one(connection, kUsers + "id = $1", {id}, read_user);
}

std::optional<User> find_by_identity(Connection& connection, std::string_view identity) {
  return query_one(connection, kUsers + "identity = $1", {identity}, read_user);
}

std::vector<User> list_users(Connection& connection, std::string_view search, IdPage page) {
  const std::string_view position = connection.dialect() == Dialect::sqlite ? "instr" : "strpos";
  return query_all(
      connection,
      fmt::format("{} id > $1 AND {}(lower(email || ' ' || name), $2) > 0 ORDER BY id LIMIT $3", kUsers, position),
      {page.cursor, search, page.limit}, read_user);
}

std::int64_t count_operators(Connection& connection) {
  return connection.query_integer("SELECT COUNT(*) FROM users WHERE is_operator = 1").value();
}

void set_recovery_codes(Connection& connection, UserId user, std::span<const std::string> hashes) {
  connection.execute("DELETE FROM recovery_codes WHERE user_id = $1", {user});
  for (const std::string& hash : hashes) {
    connection.execute("INSERT INTO recovery_codes (user_id, hash) VALUES ($1, $2)", {user, Blob{hash}});
  }
}

bool spend_recovery_code(Connection& connection, UserId user, std::string_view hash) {
  return connection
      .query_integer("DELETE FROM recovery_codes WHERE user_id = $1 AND hash = $2 RETURNING user_id",
                     {user, Blob{hash}})
      .has_value();
}

void insert_login(Connection& connection, std::string_view hash, UserId user, Time now, Time expires_at) {
  connection.execute("DELETE FROM logins WHERE expires_at <= $1", {now});
  connection.execute("INSERT INTO logins (hash, user_id, expires_at) VALUES ($1, $2, $3)",
                     {Blob{hash}, user, expires_at});
}

std::optional<User> find_by_login(Connection& connection, std::string_view hash, Time now) {
  return query_one(connection, kUsers + "id = (SELECT user_id FROM logins WHERE hash = $1 AND expires_at > $2)",
                   {Blob{hash}, now}, read_user);
}

void delete_login(Connection& connection, std::string_view hash) {
  connection.execute("DELETE FROM logins WHERE hash = $1", {Blob{hash}});
}

void delete_logins(Connection& connection, UserId user, std::string_view kept) {
  connection.execute("DELETE FROM logins WHERE user_id = $1 AND hash <> $2", {user, Blob{kept}});
}

void insert_setup_token(Connection& connection, std::string_view hash, Time now, Time expires_at) {
  connection.execute("DELETE FROM setup_tokens WHERE expires_at <= $1", {now});
  connection.execute("INSERT INTO setup_tokens (hash, expires_at) VALUES ($1, $2)", {Blob{hash}, expires_at});
}

bool has_setup_token(Connection& connection, std::string_view hash, Time now) {
  return connection.query_integer("SELECT 1 FROM setup_tokens WHERE hash = $1 AND expires_at > $2", {Blob{hash}, now})
      .has_value();
}

void delete_setup_tokens(Connection& connection) { connection.execute("DELETE FROM setup_tokens", {}); }

Guesses count_guess(Connection& connection, std::string_view subject, Time now, Duration window) {
  connection.execute("DELETE FROM guesses WHERE ends_at <= $1", {now});
  return query_one(connection,
                   "INSERT INTO guesses (subject, tries, ends_at) VALUES ($1, 1, $2) "
                   "ON CONFLICT (subject) DO UPDATE SET tries = guesses.tries + 1 RETURNING tries, ends_at",
                   {Blob{subject}, now + window}, [](const Row& row) { return Guesses{row.integer(0), row.time(1)}; })
      .value();
}

void forget_guesses(Connection& connection, std::string_view subject) {
  connection.execute("DELETE FROM guesses WHERE subject = $1", {Blob{subject}});
}

}  // namespace curto::user_store
