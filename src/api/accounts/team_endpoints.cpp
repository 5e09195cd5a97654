#include "api/accounts/handlers.hpp"

namespace curto::api {
namespace {

// Reads the last field.
Result<Role> finish_with_role(Fields& fields) {
  const std::optional<Role> role = parse_role(fields.required("role"));
  if (const Status read = fields.finish(); !read) return read.error();
  return role && role != Role::operator_ ? Result<Role>(*role)
                                         : invalid("role", "role must be viewer, editor or owner.");
}

Answer list_members(const AccountServices& services, const Call& call) {
  return show_page(call, [&](IdPage page) { return services.teams.members(call.principal, page); });
}

Answer edit_member(const AccountServices& services, const Call& call, Fields& fields) {
  const Result<Role> role = finish_with_role(fields);
  return role ? show(200, services.teams.set_role(call.principal, call.id(), *role)) : role.error();
}

Answer remove_member(const AccountServices& services, const Call& call) {
  return empty_response(services.teams.remove_member(call.principal, call.id()));
}

Answer list_invitations(const AccountServices& services, const Call& call) {
  return show_page(call, [&](IdPage page) { return services.teams.invitations(call.principal, page); });
}

Answer invite(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string note = fields.text("note").value_or("");
  const Result<Role> role = finish_with_role(fields);
  if (!role) return role.error();
  Invitation invitation{.role = *role, .note = note};
  const Result<std::string> token = services.teams.invite(call.principal, invitation);
  if (!token) return token.error();
  json::object shown = to_json(invitation);
  shown["url"] = services.url.text() + "/admin/invitation#" + *token;
  return json_response(201, shown);
}

Answer revoke_invitation(const AccountServices& services, const Call& call) {
  return empty_response(services.teams.revoke_invitation(call.principal, call.id()));
}

Answer list_keys(const AccountServices& services, const Call& call) {
  return show_page(call, [&](IdPage page) { return services.teams.keys(call.principal, page); });
}

Answer create_key(const AccountServices& services, const Call& call, Fields& fields) {
  const std::optional<std::string> role_name = fields.text("role");
  const std::optional<Role> role = role_name ? parse_role(*role_name) : std::min(call.principal.role, Role::editor);
  if (!role) return invalid("role", "role must be viewer, editor, owner or operator.");
  ApiKey key{.name = fields.text("name").value_or(""), .role = *role, .expires_at = fields.time("expires_at")};
  if (const Status read = fields.finish(); !read) return read.error();
  const Result<std::string> secret = services.teams.create_key(call.principal, key);
  if (!secret) return secret.error();
  json::object shown = to_json(key);
  shown["key"] = *secret;
  return json_response(201, shown);
}

Answer revoke_key(const AccountServices& services, const Call& call) {
  return empty_response(services.teams.revoke_key(call.principal, call.id()));
}

}  // namespace

void add_team_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/members", Role::viewer, {"limit", "cursor"}, with(services, list_members)},
      {patch, "/v1/members/{id}", Role::owner, {}, with_fields(services, edit_member)},
      {delete_, "/v1/members/{id}", Role::viewer, {}, with(services, remove_member)},
      {get, "/v1/invitations", Role::owner, {"limit", "cursor"}, with(services, list_invitations)},
      {post, "/v1/invitations", Role::owner, {}, with_fields(services, invite)},
      {delete_, "/v1/invitations/{id}", Role::owner, {}, with(services, revoke_invitation)},
      {get, "/v1/keys", Role::viewer, {"limit", "cursor"}, with(services, list_keys)},
      {post, "/v1/keys", Role::viewer, {}, with_fields(services, create_key)},
      {delete_, "/v1/keys/{id}", Role::viewer, {}, with(services, revoke_key)},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
