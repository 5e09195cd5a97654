#include "accounts/user_service.hpp"

#include "base/text.hpp"
#include "store/user_store.hpp"

namespace curto {
namespace {

Error no_such_user() { return not_found("There is no such user."); }

}  // namespace

Result<std::vector<User>> UserService::list(std::string_view search, IdPage page) {
  return book_.read(
      [&](Connection& connection) { return user_store::list_users(connection, to_lower_unicode(search), page); });
}

Result<UserId> UserService::find(std::string_view email) {
  const Result<std::string> identity = parse_email(email);
  if (!identity) return identity.error();
  const auto user =
      book_.read([&](Connection& connection) { return user_store::find_by_identity(connection, *identity); });
  if (!user) return user.error();
  return *user ? Result<UserId>((*user)->id) : no_such_user();
}

Result<User> UserService::add(const Principal& actor, const NewUser& wanted, const std::optional<Joining>& joining) {
  Result<User> user = prepare_user(wanted, checker_);
  if (!user) return user;
  return book_.change(actor, [&](AccountChange& change) -> Result<User> {
    Status added = change.add_user(*user, user->email);
    if (added && joining)
      added = outcome(change.set_member(change.workspace_with_handle(joining->handle).id, *user, joining->role));
    return added ? user : added.error();
  });
}

Result<User> UserService::edit(const Principal& actor, UserId id, const Edit& changes) {
  const Result<std::string> hash = changes.password ? checker_.hash_new(*changes.password) : std::string();
  if (!hash) return hash.error();
  return book_.change(actor, [&](AccountChange& change) -> Result<User> {
    const std::optional<User> before = user_store::find_user(change.connection, id);
    if (!before) return no_such_user();
    if (changes.password && before->password_hash.empty())
      return conflict("This user logs in at the OpenID provider.", "password");
    User after = *before;
    if (changes.password) after.password_hash = *hash;
    if (changes.drop_totp) after.drop_totp();
    after.is_operator = changes.is_operator.value_or(after.is_operator);
    const Status updated = change.update_user(*before, after);
    return updated ? Result<User>(after) : updated.error();
  });
}

Status UserService::remove(const Principal& actor, UserId id) {
  return book_.change(actor, [&](AccountChange& change) -> Status {
    const std::optional<User> user = user_store::find_user(change.connection, id);
    return user ? change.remove_user(*user) : no_such_user();
  });
}

}  // namespace curto
