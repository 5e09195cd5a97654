#include "app/commands/serve.hpp"

#include <csignal>

#include "app/commands/workbench.hpp"
#include "app/node.hpp"
#include "base/log.hpp"
#include "base/settings_table.hpp"
#include "net/server.hpp"
#include "net/systemd.hpp"

namespace curto::commands {
namespace {

// Must come before any thread starts, so that all of them leave these signals to sigwait.
sigset_t hold_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<net::Listener> open_listener(const Settings& settings) {
  Result<Descriptor> passed = net::systemd::take_socket();
  if (!passed) return passed.error();
  if (!*passed) return net::Listener::open(settings.listen);
  Result<net::Listener> listener = net::Listener::inherit(std::move(*passed));
  if (!listener) return listener;
  // Ignoring the setting could leave the service open on an address that its operator believes closed.
  const std::string wanted = settings.listen.to_string();
  const std::string actual = listener->endpoint().to_string();
  const Setting& listen = *std::ranges::find(settings_table(), "listen", &Setting::name);
  if (wanted == actual || wanted == listen.default_value) return listener;
  return invalid("listen", fmt::format("The setting listen is {}, but systemd's socket is on {}. Give the socket the "
                                       "same ListenStream with `systemctl edit curto.socket`.",
                                       wanted, actual));
}

// A second signal cuts the delay short.
void wait_for_stop(const sigset_t& signals, const Settings& settings, Node& node) {
  int signal = 0;
  sigwait(&signals, &signal);
  node.turn_unready();
  net::systemd::notify("STOPPING=1");
  if (settings.stop_delay_seconds == 0) return;
  log::info("Unready: serving for {} more seconds.", settings.stop_delay_seconds);
  const timespec delay{.tv_sec = settings.stop_delay_seconds};
  sigtimedwait(&signals, nullptr, &delay);
}

void greet(const Settings& settings, const PublicUrl& url, const Endpoint& endpoint, Node& node) {
  const std::string store = settings.database.empty() ? settings.data.string() : "PostgreSQL";
  log::info("curto {} keeps its links in {} (schema version {}).", CURTO_VERSION, store, node.schema_version());
  const auto token = settings.roles.api ? node.entrance().new_setup_token() : std::optional<std::string>{};
  if (token && *token) {
    // No log.level hides it, since it is the way in.
    log::write(std::max(settings.log_level, log::Level::info),
               fmt::format("Open {}/admin/setup#{} to make the first account.", url.text(), **token));
  } else if (settings.roles.api) {
    log::info("The dashboard is at {}/admin/", url.text());
  }
  log::info("Listening on {}. Short links start with {}/", endpoint.to_string(), url.text());
}

// Until SIGTERM or SIGINT.
Result<ExitStatus> serve(const Settings& settings, const Arguments& /*arguments*/) {
  log::set_level(settings.log_level);
  const sigset_t stop_signals = hold_stop_signals();
  // First, so that visitors queue instead of being refused while the rest starts.
  Result<net::Listener> listener = open_listener(settings);
  if (!listener) return listener.error();
  const Endpoint endpoint = listener->endpoint();
  const Result<PublicUrl> url = public_url(settings, endpoint);
  if (!url) return url.error();
  const Result<std::unique_ptr<Node>> node = Node::start(settings, *url, system_clock());
  if (!node) return node.error();

  const net::Server server(std::move(*listener), settings, system_clock(), [&] { return (*node)->make_handler(); });
  greet(settings, *url, endpoint, **node);
  net::systemd::notify("READY=1");
  wait_for_stop(stop_signals, settings, **node);
  log::info("Stopping: answering open requests and saving clicks.");
  return ExitStatus::done;
}

}  // namespace

void add_serve(Commands& commands) { commands.push_back({"serve", "Run the service.", {}, serve}); }

}  // namespace curto::commands
