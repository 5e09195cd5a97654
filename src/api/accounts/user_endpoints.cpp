#include "api/accounts/handlers.hpp"

namespace curto::api {
namespace {

Answer list_users(const AccountServices& services, const Call& call) {
  return show_page(call, [&](IdPage page) { return services.users.list(call.query.text("q"), page); });
}

Answer add_user(const AccountServices& services, const Call& call, Form& form) {
  NewUser user = read_new_user(form);
  user.is_operator = form.boolean("operator").value_or(false);
  if (const Status read = form.finish(); !read) return read.error();
  return show(201, services.users.add(call.principal, user));
}

Answer edit_user(const AccountServices& services, const Call& call, Form& form) {
  const std::optional<bool> totp = form.boolean("totp");
  const UserService::Edit edit{form.boolean("operator"), form.text("password"), totp.has_value()};
  if (const Status read = form.finish(); !read) return read.error();
  if (totp == true) return invalid("totp", "Only users themselves can turn TOTP on.");
  return show(200, services.users.edit(call.principal, call.id(), edit));
}

Answer remove_user(const AccountServices& services, const Call& call) {
  return no_content(services.users.remove(call.principal, call.id()));
}

}  // namespace

void add_user_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/users", Role::operator_, {"q", "limit", "cursor"}, plain(services, list_users), Access::install},
      {post, "/v1/users", Role::operator_, {}, hashing(services, add_user), Access::install},
      {patch, "/v1/users/{id}", Role::operator_, {}, hashing(services, edit_user), Access::install},
      {delete_, "/v1/users/{id}", Role::operator_, {}, plain(services, remove_user), Access::install},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
