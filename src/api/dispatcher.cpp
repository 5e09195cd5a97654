#include "api/dispatcher.hpp"

#include <fmt/core.h>

#include "api/call_meter.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "http/problem.hpp"

namespace curto::api {
namespace {

constexpr std::size_t kMaxBodyBytes = 8 * std::size_t{1024} * 1024;
constexpr std::size_t kMaxKeylessBodyBytes = 16 * std::size_t{1024};
constexpr std::size_t kMaxRequestIdBytes = 128;
// With the half second for which a key is remembered, this stays under the second in which a revoked one must stop.
constexpr std::chrono::milliseconds kCheckLifetime{250};

// The caller's own, so that its logs and ours can be matched, unless it is unfit for a log line.
std::string request_id(const http::Request& request) {
  const std::string_view given = request.header("x-request-id");
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.'; };
  if (!given.empty() && given.size() <= kMaxRequestIdBytes && std::ranges::all_of(given, is_plain)) {
    return std::string(given);
  }
  // The audit log keeps this form as one number.
  return fmt::format("{:016x}", random_number());
}

Error too_busy() { return unavailable("The API is too busy. Try again shortly."); }

// Leaves out what read_caller() has taken, and what the endpoint ignores.
Result<http::Query> read_query(const Endpoint& endpoint, std::string_view raw) {
  const bool picks_workspace = endpoint.method == http::Method::get && endpoint.access == Access::workspace;
  std::string kept;
  for (const std::string_view pair : split_list(raw, '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    const bool may_skip = endpoint.ignores_unknown_query || (picks_workspace && name == kWorkspaceParameter);
    if (!may_skip || std::ranges::count(endpoint.query, name) > 0) kept.append(pair).append("&");
  }
  return http::Query::parse(kept, endpoint.query);
}

Status check_access(const Endpoint& endpoint, const Principal& principal, std::optional<WorkspaceId> picked) {
  if (endpoint.access == Access::login) {
    return principal.is_login() ? Status{} : forbidden("This call needs a login. A key cannot make it.");
  }
  if (picked && *picked != principal.workspace)
    return forbidden("A key works only in its own workspace.", "X-Workspace");
  return need_role(principal, endpoint.role);
}

}  // namespace

struct Dispatcher::Pending {
  const Endpoint& endpoint;
  std::shared_ptr<http::Call> call;
  std::shared_ptr<CallMeter> meter;
  http::PathParameters parameters;
  std::optional<WorkspaceId> picked;
  Principal principal;
  std::string body;
  std::chrono::steady_clock::time_point checked_at = std::chrono::steady_clock::now();

  void reply(Answer result) const {
    const CallMeter::Scope scope(*meter);
    call->respond(result ? std::move(*result) : http::problem(result.error()));
  }
};

Dispatcher::Dispatcher(Endpoints endpoints, KeyService& keys, LoginService& logins, WorkerPool& pool,
                       http::Recorder& recorder, std::function<bool()> should_yield)
    : endpoints_(std::move(endpoints)),
      keys_(keys),
      logins_(logins),
      pool_(pool),
      recorder_(recorder),
      should_yield_(std::move(should_yield)) {}

bool Dispatcher::owns(std::string_view path) {
  path.remove_prefix(1);
  const std::string_view first = take_until(path, '/');
  return first == "v1" || first == "links" || first == "health" || first == "metrics" || first == ".well-known" ||
         first == "rest" || first == "yourls-api.php";
}

void Dispatcher::handle(std::string_view path, const http::Request& request, http::Exchange& exchange,
                        bool on_default_domain) {
  std::string id = request_id(request);
  exchange.add_header("X-Request-Id", id);
  const Endpoint* endpoint = nullptr;
  std::optional<http::PathParameters> parameters;
  std::string allowed;
  for (const Endpoint& candidate : endpoints_) {
    parameters = http::match_path(candidate.path, path);
    if (!parameters) continue;
    if (http::serves(candidate.method, request.method)) {
      endpoint = &candidate;
      break;
    }
    const std::string_view method = to_string(candidate.method);
    if (allowed.find(method) == std::string::npos) allowed.append(allowed.empty() ? "" : ", ").append(method);
  }
  auto meter = CallMeter::start(recorder_, request, endpoint == nullptr ? "" : endpoint->path, id, exchange);
  if (endpoint == nullptr) {
    if (allowed.empty()) return exchange.send(http::problem(404, "This node has no such call. See /v1/openapi.json."));
    return exchange.send(http::problem(405, "This path takes only " + allowed + ".").add_header("Allow", allowed));
  }
  if (const auto* instant = std::get_if<InstantHandler>(&endpoint->handler)) return exchange.send((*instant)());
  const Result<Caller> caller = read_caller(request, endpoint->access, on_default_domain);
  if (!caller) return exchange.send(http::problem(caller.error()));
  if (const Status fit = endpoint->own_check ? endpoint->own_check(request) : Status{}; !fit)
    return exchange.send(http::problem(fit.error()));
  // Operators must not go blind in an overload.
  if (should_yield_() && path != "/metrics" && path != "/v1/health") return exchange.send(http::problem(too_busy()));

  authenticate(std::make_shared<Pending>(Pending{*endpoint,
                                                 exchange.defer(),
                                                 std::move(meter),
                                                 std::move(*parameters),
                                                 caller->workspace,
                                                 {.request_id = std::move(id)}}),
               *caller);
}

Result<Principal> Dispatcher::identify(const Pending& pending) {
  const CallMeter::Scope scope(*pending.meter);
  const Access access = pending.endpoint.access;
  const Result<Caller> caller = read_caller(pending.call->request(), access, /*takes_logins=*/true);
  if (!caller) return caller.error();
  if (!caller->key.empty()) return keys_.authenticate(caller->key);
  return logins_.authenticate(caller->login, access == Access::workspace ? caller->workspace : kNoWorkspace);
}

void Dispatcher::authenticate(const std::shared_ptr<Pending>& pending, const Caller& caller) {
  if (caller.key.empty() && caller.login.empty()) return start(pending);
  const auto proceed = [this, pending](Result<Principal> principal) {
    if (authorise(*pending, std::move(principal))) start(pending);
  };
  std::optional<Principal> known = caller.key.empty() ? std::nullopt : keys_.recall(caller.key);
  if (known) return proceed(std::move(*known));
  on_pool(pending, [this, pending, proceed] { proceed(identify(*pending)); });
}

bool Dispatcher::authorise(Pending& pending, Result<Principal> principal) {
  const Status allowed = principal ? check_access(pending.endpoint, *principal, pending.picked) : principal.error();
  if (!allowed) {
    pending.reply(allowed.error());
    return false;
  }
  principal->request_id = std::move(pending.principal.request_id);
  pending.meter->set_workspace(principal->workspace);
  pending.principal = std::move(*principal);
  return true;
}

void Dispatcher::start(const std::shared_ptr<Pending>& pending) {
  const auto with_body = [this, pending](std::string body) {
    pending->body = std::move(body);
    on_pool(pending, [this, pending] { run(pending); });
  };
  const Endpoint& endpoint = pending->endpoint;
  if (endpoint.reads_own_body) return with_body({});
  if (endpoint.method == http::Method::get || endpoint.method == http::Method::delete_) return with_body({});
  pending->call->read_body(
      endpoint.own_body_limit.value_or(endpoint.access >= Access::login ? kMaxKeylessBodyBytes : kMaxBodyBytes),
      with_body);
}

void Dispatcher::on_pool(const std::shared_ptr<Pending>& pending, std::function<void()> task) {
  if (!pool_.submit(std::move(task))) pending->reply(too_busy());
}

void Dispatcher::run(const std::shared_ptr<Pending>& pending) {
  const CallMeter::Scope scope(*pending->meter);
  // A slow body, or a long queue, must not carry a key or a login past its end.
  const bool is_stale = std::chrono::steady_clock::now() - pending->checked_at > kCheckLifetime;
  if (is_stale && pending->endpoint.access <= Access::login && !authorise(*pending, identify(*pending))) return;
  const http::Request& request = pending->call->request();
  Result<http::Query> query = read_query(pending->endpoint, request.query);
  if (!query) return pending->reply(query.error());
  Call call{request, std::move(pending->principal), std::move(*query), std::move(pending->body),
            std::move(pending->parameters)};
  call.principal.address = request.client;
  if (pending->endpoint.reads_own_body) {
    call.upload = {pending->call, [this, pending] {
                     const Result<Principal> again = identify(*pending);
                     return again ? check_access(pending->endpoint, *again, pending->picked) : again.error();
                   }};
  }
  if (const auto* handler = std::get_if<Handler>(&pending->endpoint.handler)) return pending->reply((*handler)(call));
  std::get<LateHandler>(pending->endpoint.handler)(call,
                                                   [pending](Answer result) { pending->reply(std::move(result)); });
}

}  // namespace curto::api
