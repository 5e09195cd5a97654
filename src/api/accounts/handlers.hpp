#pragma once

#include "accounts/account_json.hpp"
#include "api/accounts/account_services.hpp"
#include "api/json.hpp"

// What the handlers of accounts share.
namespace curto::api {

// For a handler that takes its body's fields, and must finish them before it acts.
using FieldsHandler = Answer (*)(const AccountServices&, const Call&, Fields&);
Handler with_fields(const AccountServices& services, FieldsHandler handler);
// Runs on the hasher's threads, so that a flood of logins cannot take the API's.
LateHandler hashing(const AccountServices& services, FieldsHandler handler);

template <typename T>
Answer show(int status, const Result<T>& thing) {
  return thing ? Answer(json_response(status, to_json(*thing))) : thing.error();
}

// `list` takes an IdPage and returns a Result of a vector. `shown` gives each item's JSON, which has its `id`.
Answer show_page(const Call& call, const auto& list, const auto& shown) {
  const Result<std::int64_t> limit = call.query.integer("limit", 100, 1, 1000);
  const Result<std::int64_t> cursor = limit ? call.query.integer("cursor", 0, 0, std::int64_t{1} << 62U) : limit;
  if (!cursor) return cursor.error();
  const auto things = list(IdPage{*cursor, *limit + 1});
  if (!things) return things.error();
  json::array items;
  for (const auto& thing : std::span(*things).first(std::min<std::size_t>(*limit, things->size())))
    items.push_back(shown(thing));
  const std::string next = std::ssize(*things) > *limit ? std::to_string(items.back().at("id").as_int64()) : "";
  return page_response(std::move(items), next);
}

Answer show_page(const Call& call, const auto& list) {
  return show_page(call, list, [](const auto& thing) { return to_json(thing); });
}

// A lifetime of 0 removes the cookie.
void set_cookie(http::Response& response, const PublicUrl& url, std::string_view name, std::string_view value,
                Duration lifetime);

// It outlasts a login. See Origin.
constexpr std::string_view kBrowserCookie = "curto_browser";
constexpr Duration kBrowserLifetime = std::chrono::days(365);

Answer show_profile(const AccountServices& services, int status, UserId user, std::string_view login);
NewUser read_new_user(Fields& fields);

}  // namespace curto::api
