#include "backends/postgres/postgres_hosts.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "backends/postgres/libpq.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using Steady = std::chrono::steady_clock;

constexpr Duration kLongestHeadStart{250};

// Keepalives find a host that vanished while no time limit runs, as in a migration.
PostgresHost default_settings() {
  return {{"fallback_application_name", "curto"},
          {"keepalives_idle", "10"},
          {"keepalives_interval", "5"},
          {"keepalives_count", "3"}};
}

// With a bare @ or / in the password, libpq takes its tail for a host or a database, and quotes that in errors.
bool has_stray_at_sign(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  const std::size_t end_of_user = url.find_first_of("@/");
  if (end_of_user == std::string_view::npos) return false;
  url.remove_prefix(end_of_user + 1);
  return take_until(url, '?').find('@') != std::string_view::npos;
}

// The entry of a comma-separated list for the host at `index`. A single entry serves every host.
std::string entry_for_host(std::string_view list, std::size_t index) {
  if (list.find(',') != std::string_view::npos) {
    for (; index > 0; --index) take_until(list, ',');
  }
  return std::string(take_until(list, ','));
}

std::vector<PostgresHost> split_hosts(PostgresHost all) {
  const auto commas = std::max(std::ranges::count(all["host"], ','), std::ranges::count(all["hostaddr"], ','));
  std::vector<PostgresHost> hosts(commas + 1, all);
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    for (const char* key : {"host", "hostaddr", "port"}) hosts[i][key] = entry_for_host(all[key], i);
  }
  if (all["target_session_attrs"] == "prefer-standby") {
    const std::vector<PostgresHost> second_choices = hosts;
    for (PostgresHost& host : hosts) host["target_session_attrs"] = "standby";
    hosts.insert(hosts.end(), second_choices.begin(), second_choices.end());
  }
  return hosts;
}

PostgresHandle start_connecting(const PostgresHost& host) {
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : host) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  PostgresHandle handle(PQconnectStartParams(keys.data(), values.data(), 0));
  // The only way to learn the SQLSTATE of a refused connection.
  PQsetErrorVerbosity(handle.get(), PQERRORS_VERBOSE);
  return handle;
}

bool is_refused_for_good(const PGconn* handle) {
  constexpr auto kSigns = std::to_array<std::string_view>({
      " 28000: ",                     // no such user, or none allowed from here
      " 28P01: ",                     // wrong password
      " 3D000: ",                     // no such database
      " 42501: ",                     // no right to connect
      "server does not support SSL",  // while the URL requires it
      "certificate",
  });
  const std::string_view message = PQerrorMessage(handle);
  return PQconnectionNeedsPassword(handle) != 0 || message.starts_with("invalid ") ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return message.find(sign) != message.npos; });
}

// The attempts to connect that are under way, and why the others ended.
class Race {
 public:
  void enter(const PostgresHost& settings, std::size_t host) {
    PostgresHandle handle = start_connecting(settings);
    if (PQstatus(handle.get()) == CONNECTION_BAD) return note_failure(handle.get());
    sockets_.push_back({.fd = PQsocket(handle.get()), .events = POLLOUT});
    runners_.push_back({std::move(handle), host});
  }

  // Waits for news, and returns the winner if there is one.
  std::optional<PostgresArrival> advance(Steady::time_point until) {
    const auto wait = std::max(Duration{0}, std::chrono::ceil<Duration>(until - Steady::now()));
    if (runners_.empty() || poll(sockets_.data(), sockets_.size(), static_cast<int>(wait.count())) <= 0) return {};
    const auto ready = std::ranges::find_if(sockets_, [](const pollfd& socket) { return socket.revents != 0; });
    const auto runner = runners_.begin() + (ready - sockets_.begin());
    PGconn* const handle = runner->handle.get();
    const PostgresPollingStatusType step = PQconnectPoll(handle);
    if (step == PGRES_POLLING_OK) return std::move(*runner);
    if (step == PGRES_POLLING_FAILED) {
      note_failure(handle);
      runners_.erase(runner);
      sockets_.erase(ready);
    } else {
      *ready = {.fd = PQsocket(handle), .events = static_cast<short>(step == PGRES_POLLING_READING ? POLLIN : POLLOUT)};
    }
    return {};
  }

  [[nodiscard]] bool is_idle() const { return runners_.empty(); }

  [[nodiscard]] Error loss(const std::string& setting) const {
    std::vector<std::string> causes = causes_;
    for (const PostgresArrival& runner : runners_) {
      causes.push_back(
          fmt::format("{}, port {}, did not answer in time", PQhost(runner.handle.get()), PQport(runner.handle.get())));
    }
    return {.kind = refused_ ? ErrorKind::invalid : ErrorKind::unavailable,
            .message = refused_ ? fmt::format("PostgreSQL refused the connection that `{}` describes.", setting)
                                : fmt::format("Cannot reach the PostgreSQL server that `{}` names.", setting),
            .field = setting,
            .cause = fmt::to_string(fmt::join(causes, "; "))};
  }

 private:
  void note_failure(const PGconn* handle) {
    refused_ = refused_ || is_refused_for_good(handle);
    causes_.push_back(last_postgres_error(handle));
  }

  std::vector<PostgresArrival> runners_;
  std::vector<pollfd> sockets_;
  std::vector<std::string> causes_;
  bool refused_ = false;
};

}  // namespace

void ClosePostgres::operator()(pg_conn* handle) const { PQfinish(handle); }

Result<std::vector<PostgresHost>> parse_postgres_url(const std::string& url, const std::string& setting,
                                                     bool needs_primary) {
  const std::unique_ptr<PQconninfoOption, FreeWith<PQconninfoFree>> parsed(PQconninfoParse(url.c_str(), nullptr));
  if (!parsed || !(url.starts_with("postgres://") || url.starts_with("postgresql://")) || has_stray_at_sign(url)) {
    return invalid(setting, fmt::format("`{}` is not a PostgreSQL URL. Write postgres://user:password@host:port/name, "
                                        "with any of @ / ? % in the password percent-encoded.",
                                        setting));
  }
  PostgresHost all = default_settings();
  if (needs_primary) all["target_session_attrs"] = "primary";
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) all[option->keyword] = option->val;
  }
  all["client_encoding"] = "UTF8";
  for (const std::string_view port : split_list(all["port"], ',')) {
    if (parse_integer<std::uint16_t>(port).value_or(0) == 0) {
      return invalid(setting, fmt::format("A port in `{}` is not a number from 1 to 65535.", setting));
    }
  }
  return split_hosts(std::move(all));
}

Result<PostgresArrival> connect_to_any(const std::vector<PostgresHost>& hosts, std::size_t first, Duration timeout,
                                       const std::string& setting) {
  const Steady::time_point deadline = Steady::now() + timeout;
  const Duration head_start = std::min(kLongestHeadStart, timeout / (2 * std::ssize(hosts)));
  Race race;
  std::size_t entered = 0;
  Steady::time_point next_entry;
  while (Steady::now() < deadline && (entered < hosts.size() || !race.is_idle())) {
    if (entered < hosts.size() && (race.is_idle() || Steady::now() >= next_entry)) {
      const std::size_t host = (first + entered++) % hosts.size();
      race.enter(hosts[host], host);
      next_entry = Steady::now() + head_start;
    }
    if (auto winner = race.advance(entered < hosts.size() ? next_entry : deadline)) return std::move(*winner);
  }
  return race.loss(setting);
}

std::string last_postgres_error(const pg_conn* handle) {
  std::string_view message = PQerrorMessage(handle);
  return std::string(take_until(message, '\n'));
}

}  // namespace curto
