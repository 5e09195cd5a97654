#include "api/accounts/handlers.hpp"

namespace curto::api {
namespace {

Answer list_users(const AccountServices& services, const Call& call) {
  return show_page(call, [&](IdPage page) { return services.users.list(call.query.text("q"), page); });
}

Answer add_user(const AccountServices& services, const Call& call, Fields& fields) {
  NewUser user = read_new_user(fields);
  user.is_operator = fields.boolean("operator").value_or(false);
  if (const Status read = fields.finish(); !read) return read.error();
  return show(201, services.users.add(call.principal, user));
}

Answer edit_user(const AccountServices& services, const Call& call, Fields& fields) {
  const std::optional<bool> totp = fields.boolean("totp");
  const UserService::Edit edit{fields.boolean("operator"), fields.text("password"), totp.has_value()};
  if (const Status read = fields.finish(); !read) return read.error();
  if (totp == true) return invalid("totp", "Only users themselves can turn TOTP on.");
  return show(200, services.users.edit(call.principal, call.id(), edit));
}

Answer remove_user(const AccountServices& services, const Call& call) {
  return empty_response(services.users.remove(call.principal, call.id()));
}

}  // namespace

void add_user_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/users", Role::operator_, {"q", "limit", "cursor"}, with(services, list_users), Access::install},
      {post, "/v1/users", Role::operator_, {}, hashing(services, add_user), Access::install},
      {patch, "/v1/users/{id}", Role::operator_, {}, hashing(services, edit_user), Access::install},
      {delete_, "/v1/users/{id}", Role::operator_, {}, with(services, remove_user), Access::install},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
