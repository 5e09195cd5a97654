#include "accounts/account_json.hpp"

namespace curto {

namespace json = boost::json;

json::object to_json(const UserName& user) { return {{"id", user.id}, {"email", user.email}, {"name", user.name}}; }

json::object to_json(const User& user) {
  json::object shown = to_json(static_cast<const UserName&>(user));
  shown.insert({{"operator", user.is_operator},
                {"oidc", user.password_hash.empty()},
                {"totp", user.has_totp()},
                {"created_at", format_time(user.created_at)}});
  return shown;
}

json::object to_json(const Workspace& workspace) {
  return {{"id", workspace.id},
          {"name", workspace.name},
          {"handle", workspace.handle.empty() ? nullptr : json::value(workspace.handle)},
          {"created_at", format_time(workspace.created_at)}};
}

json::object to_json(const Membership& membership) {
  json::object shown = to_json(membership.workspace);
  shown["role"] = to_string(membership.role);
  return shown;
}

json::object to_json(const Member& member) {
  json::object shown = to_json(member.user);
  shown.insert({{"role", to_string(member.role)},
                {"from_groups", member.from_groups},
                {"joined_at", format_time(member.joined_at)}});
  return shown;
}

json::object to_json(const ApiKey& key) {
  return {{"id", key.id},
          {"name", key.name},
          {"hint", key.hint},
          {"role", to_string(key.role)},
          {"user", or_null(key.user)},
          {"created_at", format_time(key.created_at)},
          {"expires_at", or_null(key.expires_at)},
          {"last_used_at", or_null(key.last_used_at)}};
}

json::object to_json(const Invitation& invitation) {
  return {{"id", invitation.id},
          {"role", to_string(invitation.role)},
          {"note", invitation.note},
          {"created_at", format_time(invitation.created_at)},
          {"expires_at", format_time(invitation.expires_at)}};
}

json::object to_json(const Quotas& quotas) {
  return {{"links", or_null(quotas.links)},       {"domains", or_null(quotas.domains)},
          {"members", or_null(quotas.members)},   {"keys", or_null(quotas.keys)},
          {"webhooks", or_null(quotas.webhooks)}, {"creates_per_minute", or_null(quotas.creates_per_minute)}};
}

json::object to_json(const AliasRules& rules) {
  return {{"allowed", rules.allowed},
          {"min_length", rules.min_length},
          {"max_length", rules.max_length},
          {"pattern", rules.pattern},
          {"reserved_words", json::array(rules.reserved_words.begin(), rules.reserved_words.end())}};
}

}  // namespace curto
