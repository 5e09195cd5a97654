#include "app/commands/backup.hpp"

#include <fmt/core.h>

#include "app/commands/workbench.hpp"
#include "backends/sqlite/sqlite_database.hpp"
#include "transfer/backup/backup.hpp"
#include "transfer/backup/restore.hpp"

namespace curto::commands {
namespace {

namespace fs = std::filesystem;

Result<ExitStatus> back_up(const Settings& settings, const Arguments& arguments) {
  if (const Status here = transfer::check_on_one_machine(settings, "curto backup"); !here) return here.error();
  // It is not migrated, since a backup comes before an upgrade. One that cannot be read is still worth copying.
  const Status used = check_used(*open_sqlite_for_lookups(settings.data / kLinksFile, 1), settings);
  if (!used && used.error().kind == ErrorKind::invalid) return used.error();
  const bool is_named = arguments.has("FILE");
  Result<fs::path> file = is_named ? fs::path(arguments["FILE"]) : transfer::make_backup_folder(settings);
  if (!file) return file.error();
  const Time now = system_clock().now();
  if (std::error_code unseen; !is_named || fs::is_directory(*file, unseen))
    *file /= transfer::backup_name("curto", now);
  if (const Status made = transfer::make_backup(settings.data, *file, now); !made) return made.error();
  if (!settings.clicks_statistics.empty()) {
    log::warning("The statistics are in the server that clicks.statistics names. Back that up as well.");
  }
  return print(file->string());
}

Result<ExitStatus> restore(const Settings& settings, const Arguments& arguments) {
  const fs::path file = arguments["FILE"];
  const Time now = system_clock().now();
  if (arguments.has("--check")) {
    const Result<transfer::Restored> found = transfer::verify_backup(file, now);
    if (!found) return found.error();
    return print(fmt::format("The backup of {} is sound. Links: {}.", format_time(found->made_at), found->links));
  }
  if (const Status here = transfer::check_on_one_machine(settings, "curto restore"); !here) return here.error();
  const auto restored = transfer::restore_backup(file, settings.data, arguments.has("--replace"), now);
  if (!restored) return restored.error();

  std::string told = fmt::format("Restored the backup of {} into {}. Links: {}.\n", format_time(restored->made_at),
                                 settings.data.string(), restored->links);
  if (!restored->replaced.empty())
    told += fmt::format("The store that was there is now in {}.\n", restored->replaced.string());
  return print(told +
               "Codes are now made with a new key, so those issued after the backup do not go to new links.\n"
               "Warning: takedowns and revocations made after the backup are undone. Links that were since taken "
               "down or deleted redirect again, and revoked keys, removed users and old passwords work again. Repeat "
               "those changes.");
}

}  // namespace

void add_backup(Commands& commands) {
  commands.push_back({"backup",
                      "Write a backup of a one-machine install, running or not, and print its path.",
                      {{"FILE", "A new file, or a folder. By default, the setting backup.folder."}},
                      back_up});
  commands.push_back({"restore",
                      "Verify a backup, and make it the store.",
                      {{"FILE", "The backup.", Takes::required_value},
                       {"--replace", "Set the present store aside, if there is one.", Takes::nothing},
                       {"--check", "Only verify it.", Takes::nothing}},
                      restore});
}

}  // namespace curto::commands
