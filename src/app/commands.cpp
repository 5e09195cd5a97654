#include "app/commands.hpp"

#include <fmt/core.h>

#include <future>

#include "accounts/key_service.hpp"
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
  const Result<Principal> principal = KeyService(*stores->for_queries, system_clock()).operator_in(kDefaultWorkspace);
  if (!principal) return principal.error();

  std::promise<Result<CreatedLink>> outcome;
  DomainDirectory domains(*stores->for_queries, *url);
  if (Status read = domains.refresh(); !read) return read;
  PolicyService policies(*stores->for_queries, system_clock());
  PasswordHasher hasher(1);
  const auto publish = [shared = stores->shared_cache.get()](FeedPosition position, std::span<const Lookup> changed) {
    if (shared != nullptr) std::ignore = shared->put(position, changed);
  };
  WritePath writes({settings, *url, *stores, system_clock(), domains, policies, hasher, kIdBlock, publish});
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

}  // namespace curto::commands
