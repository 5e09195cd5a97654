#include "api/moderation/sweep_endpoints.hpp"

#include "api/accounts/handlers.hpp"

namespace curto::api {
namespace {

Result<Sweep> start(Sweeper& sweeper, const Call& call, Fields& fields) {
  SweepTarget target{fields.text("destination_domain"), fields.integer("workspace_id"), fields.integer("user_id")};
  const std::string reason = fields.text("reason").value_or("");
  const Status read = fields.finish();
  return read ? sweeper.start(call.principal, std::move(target), reason) : read.error();
}

Result<Sweep> undo(Sweeper& sweeper, const Call& call, Fields& fields) {
  const std::string reason = fields.text("reason").value_or("");
  const Status read = fields.finish();
  return read ? sweeper.undo(call.principal, call.id(), reason) : read.error();
}

}  // namespace

void add_sweep_endpoints(Endpoints& endpoints, Sweeper& sweeper, Periodic& sweeping) {
  using http::Method;
  const auto add = [&](Method method, std::string_view path, std::vector<std::string_view> query, Handler handler) {
    endpoints.push_back({method, path, Role::operator_, std::move(query), std::move(handler), Access::install});
  };
  const auto queuing = [&](decltype(&start) act) {
    return [&sweeper, &sweeping, act](const Call& call) -> Answer {
      Fields fields(parse_json(call.body));
      const Result<Sweep> sweep = act(sweeper, call, fields);
      if (sweep) sweeping.wake();
      return show(202, sweep);
    };
  };
  add(Method::post, "/v1/moderation/sweeps", {}, queuing(start));
  add(Method::post, "/v1/moderation/sweeps/{id}/undo", {}, queuing(undo));
  add(Method::get, "/v1/moderation/sweeps/{id}", {},
      [&](const Call& call) { return show(200, sweeper.get(call.id())); });
  add(Method::get, "/v1/moderation/sweeps", {"limit", "cursor"},
      [&](const Call& call) { return show_page(call, [&](IdPage page) { return sweeper.list(page); }); });
}

}  // namespace curto::api
