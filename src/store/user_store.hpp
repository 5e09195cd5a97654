#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/account.hpp"
#include "store/database.hpp"

// Users and what they log in with. Nothing here finds a removed user, or a token that has expired.
namespace curto::user_store {

// `identity` is what a user is found by when logging in. Gives `user` its ID.
void insert_user(Connection& connection, User& user, std::string_view identity);
void update_user(Connection& connection, const User& user);
void remove_user(Connection& connection, UserId id);
std::optional<User> find_user(Connection& connection, UserId id);
std::optional<User> find_by_identity(Connection& connection, std::string_view identity);
// `search` is in lower case, and may be empty.
std::vector<User> list_users(Connection& connection, std::string_view search, IdPage page);
std::int64_t count_operators(Connection& connection);

void set_recovery_codes(Connection& connection, UserId user, std::span<const std::string> hashes);
// False if the user has no such code.
bool spend_recovery_code(Connection& connection, UserId user, std::string_view hash);

// Also drops every login that has expired.
void insert_login(Connection& connection, std::string_view hash, UserId user, Time now, Time expires_at);
std::optional<User> find_by_login(Connection& connection, std::string_view hash, Time now);
void delete_login(Connection& connection, std::string_view hash);
// All but the one with the hash `kept`, which may be empty.
void delete_logins(Connection& connection, UserId user, std::string_view kept);

void insert_setup_token(Connection& connection, std::string_view hash, Time now, Time expires_at);
bool has_setup_token(Connection& connection, std::string_view hash, Time now);
void delete_setup_tokens(Connection& connection);

struct Guesses {
  std::int64_t tries = 0;
  Time ends_at;
};
// Counts one more in the subject's window, which opens with its first try. Also drops the windows that have ended.
Guesses count_guess(Connection& connection, std::string_view subject, Time now, Duration window);
void forget_guesses(Connection& connection, std::string_view subject);

}  // namespace curto::user_store
