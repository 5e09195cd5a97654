#include "api/dispatcher.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "http/problem.hpp"
#include "http/router.hpp"
#include "model/code.hpp"

namespace curto::api {
namespace {

constexpr std::size_t kMaxBodyBytes = 8 * std::size_t{1024} * 1024;
constexpr std::size_t kMaxRequestIdBytes = 128;

// The caller's own, so that its logs and ours can be matched, unless it is unfit for a log line.
std::string request_id(const http::Request& request) {
  const std::string_view given = request.header("x-request-id");
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.'; };
  if (!given.empty() && given.size() <= kMaxRequestIdBytes && std::ranges::all_of(given, is_plain)) {
    return std::string(given);
  }
  return fmt::format("{:016x}{:016x}", random_number(), random_number());
}

std::string_view bearer_key(const http::Request& request) {
  std::string_view value = request.header("authorization");
  return equals_ignoring_case(take_until(value, ' '), "bearer") ? trim(value) : std::string_view{};
}

Error too_busy() { return unavailable("The API is too busy. Try again shortly."); }

}  // namespace

struct Dispatcher::Pending {
  const Endpoint& endpoint;
  std::shared_ptr<http::Call> call;
  std::string raw_code;
  Principal principal;
  std::string body;

  void reply(Result<http::Response> result) const {
    call->respond(result ? std::move(*result) : http::problem(result.error()));
  }
};

Dispatcher::Dispatcher(Endpoints endpoints, KeyService& keys, WorkerPool& pool, std::function<bool()> should_yield)
    : endpoints_(std::move(endpoints)), keys_(keys), pool_(pool), should_yield_(std::move(should_yield)) {}

bool Dispatcher::owns(std::string_view path) {
  path.remove_prefix(1);
  const std::string_view first = take_until(path, '/');
  return first == "v1" || first == "links" || first == "health" || first == "metrics";
}

void Dispatcher::handle(std::string_view path, const http::Request& request, http::Exchange& exchange) {
  exchange.add_header("X-Request-Id", request_id(request));
  const Endpoint* endpoint = nullptr;
  std::string_view raw_code;
  std::string allowed;
  for (const Endpoint& candidate : endpoints_) {
    const std::optional<std::string_view> parameter = http::match_path(candidate.path, path);
    if (!parameter) continue;
    if (http::serves(candidate.method, request.method)) {
      endpoint = &candidate;
      raw_code = *parameter;
      break;
    }
    allowed.append(allowed.empty() ? "" : ", ").append(to_string(candidate.method));
  }
  if (endpoint == nullptr) {
    if (allowed.empty()) return exchange.send(http::problem(404, "This node has no such call. See /v1/openapi.json."));
    return exchange.send(http::problem(405, "This path takes only " + allowed + ".").add_header("Allow", allowed));
  }
  if (const auto* instant = std::get_if<InstantHandler>(&endpoint->handler)) return exchange.send((*instant)());
  const std::string_view key = bearer_key(request);
  if (key.empty()) {
    return exchange.send(http::problem(401, "This call needs an API key, as the header Authorization: Bearer KEY."));
  }
  if (should_yield_()) return exchange.send(http::problem(too_busy()));

  const auto pending = std::make_shared<Pending>(Pending{*endpoint, exchange.defer(), std::string(raw_code)});
  if (const std::optional<Principal> known = keys_.recall(key)) return authorise(pending, *known);
  on_pool(pending, [this, pending] { authorise(pending, keys_.authenticate(bearer_key(pending->call->request()))); });
}

void Dispatcher::authorise(const std::shared_ptr<Pending>& pending, const Result<Principal>& principal) {
  if (!principal) return pending->reply(principal.error());
  const Endpoint& endpoint = pending->endpoint;
  if (principal->role < endpoint.role) {
    return pending->reply(Error{.kind = ErrorKind::forbidden,
                                .message = fmt::format("This call needs the role {}, and the key has the role {}.",
                                                       to_string(endpoint.role), to_string(principal->role))});
  }
  pending->principal = *principal;
  const auto start = [this, pending](std::string body) {
    pending->body = std::move(body);
    on_pool(pending, [pending] { run(pending); });
  };
  if (endpoint.method == http::Method::get || endpoint.method == http::Method::delete_) return start({});
  pending->call->read_body(kMaxBodyBytes, start);
}

void Dispatcher::on_pool(const std::shared_ptr<Pending>& pending, std::function<void()> task) {
  if (!pool_.submit(std::move(task))) pending->reply(too_busy());
}

void Dispatcher::run(const std::shared_ptr<Pending>& pending) {
  const http::Request& request = pending->call->request();
  Result<http::Query> query = http::Query::parse(request.query, pending->endpoint.query);
  if (!query) return pending->reply(query.error());
  Call call{request, pending->principal, {}, std::move(*query), std::move(pending->body)};
  // Text that cannot be a code is looked for as the empty one, which no link has.
  if (!decode_code(pending->raw_code, call.code)) call.code.clear();
  if (const auto* handler = std::get_if<Handler>(&pending->endpoint.handler)) return pending->reply((*handler)(call));
  std::get<LateHandler>(pending->endpoint.handler)(
      call, [pending](Result<http::Response> result) { pending->reply(std::move(result)); });
}

}  // namespace curto::api
