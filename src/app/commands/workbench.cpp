#include "app/commands/workbench.hpp"

#include <fmt/core.h>

namespace curto::commands {
namespace {

// Enough to pass over a few codes, since what is left of it is never used.
constexpr std::int64_t kIdBlock = 32;

void share(SharedCache* shared, FeedPosition position, std::span<const Lookup> changed) {
  if (shared != nullptr) std::ignore = shared->put(position, changed);
}

}  // namespace

Result<std::unique_ptr<Workbench>> Workbench::open(const Settings& settings) {
  Result<PublicUrl> url = public_url(settings, settings.listen);
  if (!url) return url.error();
  Result<Stores> stores = open_for_writing(settings);
  if (!stores) return stores.error();
  auto bench = std::make_unique<Workbench>(settings, std::move(*url), std::move(*stores));
  if (const Status read = bench->domains.start(); !read) return read.error();
  return bench;
}

Workbench::Workbench(const Settings& settings, PublicUrl public_url, Stores open_stores)
    : url(std::move(public_url)),
      stores(std::move(open_stores)),
      accounts(settings, *stores.for_queries, system_clock()),
      domains(*stores.for_queries, url),
      writes({settings, url, stores, system_clock(), domains, accounts.policies, accounts.hasher, kIdBlock,
              std::bind_front(share, stores.shared_cache.get())}) {}

Result<Stores> open_for_writing(Settings settings) {
  settings.roles = {.api = true};
  return open_stores(settings, system_clock());
}

Status check_used(Database& database, const Settings& settings) {
  const Result<bool> is_used = database.fetch(
      [](Connection& connection) { return connection.query_integer("SELECT MIN(id) FROM workspaces").has_value(); });
  if (!is_used) return is_used.error();
  if (*is_used) return {};
  const bool in_files = settings.database.empty();
  const std::string setting = in_files ? "data" : "database";
  return invalid(
      setting, fmt::format("The store in {} is new: it has never had a link, a key or a user. Is the setting {} right?",
                           in_files ? settings.data.string() : "PostgreSQL", setting));
}

Result<PublicUrl> public_url(const Settings& settings, Endpoint listen) {
  // Nobody can visit "every address".
  if (listen.address == IpAddress{} || listen.address == IpAddress::from_v4(0))
    listen.address = IpAddress::from_v4(0x7F000001);
  return PublicUrl::parse(settings.url.empty() ? "http://" + listen.to_string() : settings.url);
}

}  // namespace curto::commands
