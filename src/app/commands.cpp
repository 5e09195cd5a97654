#include "app/commands.hpp"

#include <fmt/core.h>

#include <future>

#include "accounts/tokens.hpp"
#include "app/account_parts.hpp"
#include "app/write_path.hpp"

namespace curto::commands {
namespace {

// Enough to pass over a few codes, since what is left of it is never used.
constexpr std::int64_t kIdBlock = 32;

Result<Stores> open_for_writing(Settings settings) {
  settings.roles = {.api = true};
  return open_stores(settings, system_clock());
}

Status print(std::string_view line) {
  if (std::fputs(fmt::format("{}\n", line).c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return {};
  return unavailable("Cannot write to standard output.");
}

}  // namespace

Result<PublicUrl> public_url(const Settings& settings, Endpoint listen) {
  // Nobody can visit "every address".
  if (listen.address == IpAddress{} || listen.address == IpAddress::from_v4(0))
    listen.address = IpAddress::from_v4(0x7F000001);
  return PublicUrl::parse(settings.url.empty() ? "http://" + listen.to_string() : settings.url);
}

Status shorten(const Settings& settings, const std::string& destination, const std::optional<std::string>& alias) {
  const Result<PublicUrl> url = public_url(settings, settings.listen);
  if (!url) return url.error();
  const Result<Stores> stores = open_for_writing(settings);
  if (!stores) return stores.error();
  AccountParts accounts(settings, *stores->for_queries, system_clock());
  const Result<Principal> principal = accounts.keys.operator_in(kDefaultWorkspace);
  if (!principal) return principal.error();

  std::promise<Result<CreatedLink>> outcome;
  DomainDirectory domains(*stores->for_queries, *url);
  if (Status read = domains.refresh(); !read) return read;
  const auto publish = [shared = stores->shared_cache.get()](FeedPosition position, std::span<const Lookup> changed) {
    if (shared != nullptr) std::ignore = shared->put(position, changed);
  };
  WritePath writes(
      {settings, *url, *stores, system_clock(), domains, accounts.policies, accounts.hasher, kIdBlock, publish});
  writes.creator.create(
      *principal, {CreateRequest{.input = {.destination = destination, .alias = alias}}},
      [&](std::vector<Result<CreatedLink>> results) { outcome.set_value(std::move(results.front())); });
  const Result<CreatedLink> created = outcome.get_future().get();
  return created ? print(url->short_url(created->link.name.code)) : created.error();
}

Status create_key(const Settings& settings, const std::optional<std::string>& workspace,
                  const std::optional<std::string>& role) {
  const Role by_default = workspace ? Role::editor : Role::operator_;
  const std::optional<Role> chosen = role ? parse_role(*role) : by_default;
  if (!chosen) return invalid("role", "--role must be viewer, editor, owner or operator.");
  const Result<Stores> stores = open_for_writing(settings);
  if (!stores) return stores.error();
  const Result<std::string> key = KeyService(*stores->for_queries, system_clock())
                                      .create(workspace.value_or(std::string(kDefaultWorkspace)), *chosen);
  return key ? print(*key) : key.error();
}

Status add_user(const Settings& settings, const UserFlags& flags) {
  const std::optional<Role> role = parse_role(flags.role);
  if (!role || role == Role::operator_) return invalid("role", "--role must be viewer, editor or owner.");
  const Result<std::string> handle =
      parse_workspace_name(flags.workspace.value_or(std::string(kDefaultWorkspace)), "workspace");
  const Result<Stores> stores = handle ? open_for_writing(settings) : handle.error();
  if (!stores) return stores.error();
  AccountParts accounts(settings, *stores->for_queries, system_clock());
  const NewUser user{flags.email, new_token(), "", flags.is_operator};
  const Result<User> added = accounts.users.add({}, user, {{*handle, flags.is_operator ? Role::owner : *role}});
  return added ? print(user.password) : added.error();
}

Status reset_user(const Settings& settings, const UserFlags& flags) {
  const Result<Stores> stores = open_for_writing(settings);
  if (!stores) return stores.error();
  AccountParts accounts(settings, *stores->for_queries, system_clock());
  const std::string password = new_token();
  const Result<UserId> id = accounts.users.find(flags.email);
  const Result<User> reset =
      id ? accounts.users.edit({}, *id, {.password = password, .drop_totp = flags.drop_totp}) : id.error();
  return reset ? print(password) : reset.error();
}

}  // namespace curto::commands
