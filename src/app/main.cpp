#include <fmt/format.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <csignal>

#include "app/commands/command.hpp"
#include "app/commands/setting_flags.hpp"
#include "base/settings_loader.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using commands::ExitStatus;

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
  for (const commands::SettingFlag& flag : commands::setting_flags()) {
    app.add_option_function<std::string>(
           "--" + flag.name, [&flags, name = flag.name](const std::string& value) { flags[name] = value; }, flag.help)
        ->group("Settings (also CURTO_NAME in the environment, or keys in the TOML file)")
        ->type_name("VALUE")
        ->default_str(std::string(flag.default_value))
        ->take_last();
  }
}

void add_options(CLI::App& app, const commands::Command& command, commands::Arguments& arguments) {
  for (const commands::Option& option : command.options) {
    const std::string name(option.name);
    const std::string help(option.help);
    if (option.takes == commands::Takes::nothing) {
      app.add_flag_callback(name, [&arguments, name] { arguments.values[name]; }, help);
      continue;
    }
    if (option.takes == commands::Takes::required_values) {
      const auto join = [&arguments, name](const std::vector<std::string>& values) {
        arguments.values[name] = fmt::format("{}", fmt::join(values, std::string_view("\0", 1)));
      };
      app.add_option_function<std::vector<std::string>>(name, join, help)->required();
      continue;
    }
    app.add_option_function<std::string>(
           name, [&arguments, name](const std::string& value) { arguments.values[name] = value; }, help)
        ->required(option.takes == commands::Takes::required_value);
  }
}

// For a command line that names none.
std::string list_commands(const CLI::App* app, const CLI::Error& fault) {
  std::string text = fmt::format("{}. The commands are:\n", fault.what());
  for (const CLI::App* command : app->get_subcommands({})) {
    text += fmt::format("  {:10}{}\n", command->get_name(), command->get_description());
  }
  return text + "Run with --help for more information.\n";
}

ExitStatus run(int argc, char** argv) {
  CLI::App app("curto: a URL shortener.", "curto");
  app.set_version_flag("--version", "curto " CURTO_VERSION);
  app.require_subcommand(1)->fallthrough();
  TextMap flags;
  add_setting_flags(app, flags);

  const commands::Commands all = commands::all_commands();
  const commands::Command* chosen = nullptr;
  commands::Arguments arguments;
  for (const commands::Command& command : all) {
    std::string_view name = command.name;
    CLI::App& parent =
        name.find(' ') == std::string_view::npos ? app : *app.get_subcommand(std::string(take_until(name, ' ')));
    CLI::App& added = *parent.add_subcommand(std::string(name), std::string(command.help));
    add_options(added, command, arguments);
    if (command.run == nullptr) {
      added.require_subcommand(1);
    } else {
      added.footer("Every command also takes the settings that `curto --help` lists.")->callback([&] {
        chosen = &command;
      });
    }
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    if (app.get_subcommands().empty()) app.failure_message(list_commands);
    return app.exit(fault) == 0 ? ExitStatus::done : ExitStatus::bad_usage;
  }
  const Result<Settings> settings = load_settings(flags, read_environment());
  if (settings) {
    log::set_level(std::max(settings->log_level, log::Level::warning));
    log::set_format(settings->log_format);
  }
  const Result<ExitStatus> status = settings ? chosen->run(*settings, arguments) : settings.error();
  if (status) return *status;
  fmt::print(stderr, "curto: {}\n", status.error().describe());
  return settings ? ExitStatus::failed : ExitStatus::bad_usage;
}

}  // namespace
}  // namespace curto

int main(int argc, char** argv) {
  // A closed pipe or a file at its size limit is then an error that can be handled.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(curto::run(argc, argv));
  } catch (const std::exception& failure) {
    std::ignore = std::fprintf(stderr, "curto: %s\n", failure.what());
    return static_cast<int>(curto::ExitStatus::failed);
  }
}
