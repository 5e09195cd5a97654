#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <csignal>

#include "app/commands.hpp"
#include "app/migrate_command.hpp"
#include "base/settings_loader.hpp"
#include "base/settings_table.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

TextMap read_environment() {
  TextMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string_view rest = *entry;
    const std::string_view name = take_until(rest, '=');
    variables.emplace(name, rest);
  }
  return variables;
}

void add_setting_flags(CLI::App& app, TextMap& flags) {
  const auto add = [&](const std::string& name, const std::string& help) {
    return app
        .add_option_function<std::string>(
            "--" + name, [&flags, name](const std::string& value) { flags[name] = value; }, help)
        ->group("Settings (also CURTO_NAME in the environment, or keys in the TOML file)")
        ->type_name("VALUE")
        ->take_last();
  };
  add(std::string(kConfigFlag), fmt::format("The TOML file. By default {}, if it exists.", kSystemConfig));
  for (const Setting& setting : settings_table()) {
    add(std::string(setting.name), std::string(setting.help))->default_str(std::string(setting.default_value));
    if (setting.is_secret) add(fmt::format("{}{}", setting.name, kFileSuffix), "A file that holds the value above.");
  }
}

int run(int argc, char** argv) {
  CLI::App app("curto: a URL shortener.", "curto");
  app.set_version_flag("--version", "curto " CURTO_VERSION);
  app.require_subcommand(1)->fallthrough();
  TextMap flags;
  add_setting_flags(app, flags);
  std::function<Status(const Settings&)> command;
  const auto add_command = [&](CLI::App& parent, const std::string& name, const std::string& help, auto action) {
    return parent.add_subcommand(name, help)
        ->footer("Every command also takes the settings that `curto --help` lists.")
        ->callback([&command, action] { command = action; });
  };

  const CLI::App* const serve = add_command(app, "serve", "Run the service.", commands::serve);

  std::string destination;
  std::optional<std::string> alias;
  CLI::App* const shorten =
      add_command(app, "shorten", "Make a link and print its short URL.",
                  [&](const Settings& settings) { return commands::shorten(settings, destination, alias); });
  shorten->add_option("URL", destination, "The destination.")->required();
  shorten->add_option("--alias", alias, "The code, instead of a generated one.");

  std::optional<std::string> workspace;
  std::optional<std::string> role;
  CLI::App* const create_key = add_command(
      *app.add_subcommand("key", "Manage API keys.")->require_subcommand(1), "create", "Print a new API key.",
      [&](const Settings& settings) { return commands::create_key(settings, workspace, role); });
  create_key->add_option("--workspace", workspace, "Made if it is absent. By default, the workspace `default`.");
  create_key->add_option("--role", role,
                         "viewer, editor, owner or operator. By default operator, or editor with --workspace.");

  commands::UserFlags user;
  CLI::App& users = *app.add_subcommand("user", "Manage users.")->require_subcommand(1);
  CLI::App* const add_user = add_command(users, "add", "Add a user, and print their password.",
                                         [&](const Settings& settings) { return commands::add_user(settings, user); });
  add_user->add_option("EMAIL", user.email, "What they log in with.")->required();
  add_user->add_option("--workspace", user.workspace,
                       "The one that they join, made if it is absent. By default, `default`.");
  add_user->add_option("--role", user.role, "viewer, editor or owner. By default editor.");
  add_user->add_flag("--operator", user.is_operator, "Let them run the install, and own that workspace.");
  CLI::App* const reset_user =
      add_command(users, "reset", "End a user's logins, and print their new password.",
                  [&](const Settings& settings) { return commands::reset_user(settings, user); });
  reset_user->add_option("EMAIL", user.email, "What they log in with.")->required();
  reset_user->add_flag("--no-totp", user.drop_totp, "Also turn their TOTP off.");

  std::string target;
  add_command(app, "migrate", "Move a stopped one-machine install into PostgreSQL.",
              [&](const Settings& settings) { return commands::migrate_to(settings, target); })
      ->add_option("--to", target, "The URL of an empty PostgreSQL database.")
      ->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    return app.exit(fault) == 0 ? 0 : kBadUsage;
  }
  const Result<Settings> settings = load_settings(flags, read_environment());
  if (settings)
    log::set_level(serve->parsed() ? settings->log_level : std::max(settings->log_level, log::Level::warning));
  const Status done = settings ? command(*settings) : settings.error();
  if (done) return 0;
  fmt::print(stderr, "curto: {}\n", done.error().describe());
  return settings ? kFailure : kBadUsage;
}

}  // namespace
}  // namespace curto

int main(int argc, char** argv) {
  // Several threads fill the cache. With a heap for each, every heap would grow to the cache's size.
  mallopt(M_ARENA_MAX, 1);
  // A closed pipe or a file at its size limit is then an error that can be handled.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    return curto::run(argc, argv);
  } catch (const std::exception& failure) {
    std::ignore = std::fprintf(stderr, "curto: %s\n", failure.what());
    return curto::kFailure;
  }
}
