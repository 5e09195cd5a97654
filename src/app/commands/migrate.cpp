#include "app/commands/migrate.hpp"

#include <fmt/core.h>

#include "app/analytics_stores.hpp"
#include "app/commands/workbench.hpp"
#include "backends/postgres/citus.hpp"
#include "backends/postgres/postgres_database.hpp"
#include "backends/sqlite/sqlite_database.hpp"
#include "store/migrations.hpp"
#include "transfer/move_install.hpp"

namespace curto::commands {
namespace {

// For counting the rows of the largest table.
constexpr Duration kTimeout = std::chrono::minutes(30);

Result<std::unique_ptr<Database>> open_target(const std::string& url) {
  auto target = open_postgres({.url = url, .setting = "--to", .timeout = kTimeout}, system_clock());
  if (!target) return target;
  if (const auto version = migrate(**target, kLinkSchema); !version) return version.error();
  if (const Status unused = check_unused(**target); !unused) return unused.error();
  if (const Result<bool> distributed = distribute_links(**target); !distributed) return distributed.error();
  return target;
}

// The files stay as they are, but for the clicks that were waiting to be rolled up.
Result<ExitStatus> migrate_to(const Settings& settings, const Arguments& arguments) {
  if (!settings.database.empty()) {
    return invalid("database", "`migrate --to` moves a one-machine install, but `database` is set. Unset it for now.");
  }
  // A link that a server made after the copy would be lost.
  if (const Status stopped = check_stopped(settings.data / kLinksFile); !stopped) return stopped.error();
  const Result<Stores> stores = open_for_writing(settings);
  if (!stores) return stores.error();
  if (const Status used = check_used(*stores->for_queries, settings); !used) return used.error();
  const Result<std::unique_ptr<Database>> target = open_target(arguments["--to"]);
  if (!target) return target.error();

  const auto click_files = prepare_to_move_clicks(settings, **target, system_clock());
  if (!click_files) return click_files.error();
  std::vector<std::unique_ptr<Database>> click_stores;
  std::vector sources{stores->for_queries.get()};
  for (const std::filesystem::path& file : *click_files) {
    Result<std::unique_ptr<Database>> opened = open_sqlite(file, Durability::process);
    if (!opened) return opened.error();
    sources.push_back(click_stores.emplace_back(std::move(*opened)).get());
  }

  const Result<std::vector<MovedTable>> moved = move_install(sources, **target);
  if (!moved) return moved.error();
  for (const MovedTable& table : *moved) fmt::print("{:<24}{:>12}\n", table.name, table.rows);
  return print("Every count matches. Start curto with `database` set to that URL.");
}

}  // namespace

void add_migrate(Commands& commands) {
  commands.push_back({"migrate",
                      "Move a stopped one-machine install into PostgreSQL.",
                      {{"--to", "The URL of an empty PostgreSQL database.", Takes::required_value}},
                      migrate_to});
}

}  // namespace curto::commands
