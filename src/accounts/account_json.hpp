#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>

#include "model/account.hpp"
#include "model/workspace_policy.hpp"

// The one form in which replies and the audit log show these things. It has no secret in it.
namespace curto {

boost::json::object to_json(const UserName& user);
boost::json::object to_json(const User& user);
boost::json::object to_json(const Workspace& workspace);
boost::json::object to_json(const Membership& membership);
boost::json::object to_json(const Member& member);
boost::json::object to_json(const ApiKey& key);
boost::json::object to_json(const Invitation& invitation);
boost::json::object to_json(const Quotas& quotas);
boost::json::object to_json(const AliasRules& rules);

template <typename T>
boost::json::value or_null(const std::optional<T>& maybe) {
  if (!maybe) return nullptr;
  if constexpr (std::is_same_v<T, Time>) {
    return boost::json::string(format_time(*maybe));
  } else if constexpr (std::is_integral_v<T>) {
    return *maybe;
  } else {
    return to_json(*maybe);
  }
}

}  // namespace curto
