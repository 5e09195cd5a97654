#include "api/domain_endpoints.hpp"

#include "api/json.hpp"
#include "base/json_values.hpp"
#include "http/problem.hpp"

namespace curto::api {
namespace {

json::object entry_json(const DomainServices& services, const Principal& principal, const DomainEntry& entry) {
  const Domain* const domain = std::get_if<Domain>(&entry);
  const bool is_default = domain != nullptr && domain->is_default();
  const bool shared = domain != nullptr && domain->shared;
  const auto common = [&](const auto& held) {
    return json::object{{"name", is_default ? services.url.domain() : held.name},
                        {"status", domain != nullptr ? "active" : "pending"},
                        {"default", is_default},
                        {"shared", shared},
                        {"editable", !shared || principal.is_operator()},
                        {"root_url", text_or_null(held.landing.root_url)},
                        {"not_found_url", text_or_null(held.landing.not_found_url)},
                        {"created_at", time_or_null(is_default ? std::nullopt : std::optional(held.created_at))},
                        {"proof", nullptr}};
  };
  json::object out = std::visit(common, entry);
  if (const auto* claim = std::get_if<DomainClaim>(&entry)) {
    out["proof"] = json::object{{"type", "TXT"},
                                {"name", claim->record_name()},
                                {"value", claim->record_value()},
                                {"checked_at", time_or_null(claim->checked_at)},
                                {"problem", text_or_null(claim->problem)}};
  }
  return out;
}

Answer show_domain(const DomainServices& services, const Principal& principal, const Result<DomainEntry>& entry,
                   int status = 200) {
  if (!entry) return entry.error();
  return json_response(status, entry_json(services, principal, *entry));
}

DomainInput read_domain(Fields& fields) {
  const auto url = [&](std::string_view name) {
    const std::optional<std::string> text = fields.text(name);
    return fields.is_null(name) ? std::string() : text;
  };
  return {fields.boolean("shared"), url("root_url"), url("not_found_url")};
}

Answer list_domains(DomainServices& services, const Call& call) {
  const Result<std::int64_t> limit = call.query.integer("limit", 200, 1, 1000);
  if (!limit) return limit.error();
  const Result<DomainPage> page =
      services.domains.list(call.principal, call.query.text("cursor"), static_cast<std::size_t>(*limit));
  if (!page) return page.error();
  json::array items;
  for (const DomainEntry& entry : page->entries) items.push_back(entry_json(services, call.principal, entry));
  return page_response(std::move(items), page->next_cursor);
}

Answer get_domain(DomainServices& services, const Call& call) {
  return show_domain(services, call.principal, services.domains.get(call.principal, call.parameter("name")));
}

Answer add(DomainServices& services, const Call& call) {
  Fields fields(parse_json(call.body));
  const std::string name = fields.text("name").value_or("");
  DomainInput input = read_domain(fields);
  if (const Status read = fields.finish(); !read) return read.error();
  return show_domain(services, call.principal, services.domains.add(call.principal, name, std::move(input)), 201);
}

Answer edit_domain(DomainServices& services, const Call& call) {
  Fields fields(parse_json(call.body));
  DomainInput input = read_domain(fields);
  if (const Status read = fields.finish(); !read) return read.error();
  return show_domain(services, call.principal,
                     services.domains.edit(call.principal, call.parameter("name"), std::move(input)));
}

Answer erase_domain(DomainServices& services, const Call& call) {
  return empty_response(services.domains.remove(call.principal, call.parameter("name")));
}

void verify(DomainServices& services, const Call& call, const Reply& reply) {
  const Result<DomainEntry> entry = services.domains.get(call.principal, call.parameter("name"));
  if (!entry || std::holds_alternative<Domain>(*entry)) return reply(show_domain(services, call.principal, entry));
  const Status admitted = services.limiter.admit(call.principal.workspace, call.request.received);
  if (!admitted) return reply(admitted.error());
  const auto look = [&services, reply, principal = call.principal, claim = std::get<DomainClaim>(*entry)] {
    reply(show_domain(services, principal, services.prover.check(principal, claim)));
  };
  if (!services.lookups.submit(look)) reply(unavailable("Too many lookups are waiting. Try again shortly."));
}

}  // namespace

void add_domain_endpoints(Endpoints& endpoints, DomainServices& services) {
  using http::Method;
  const LateHandler verifying = std::bind_front(verify, std::ref(services));
  endpoints.push_back({Method::get, "/v1/domains", Role::viewer, {"limit", "cursor"}, with(services, list_domains)});
  endpoints.push_back({Method::post, "/v1/domains", Role::editor, {}, with(services, add)});
  endpoints.push_back({Method::get, "/v1/domains/{name}", Role::viewer, {}, with(services, get_domain)});
  endpoints.push_back({Method::patch, "/v1/domains/{name}", Role::owner, {}, with(services, edit_domain)});
  endpoints.push_back({Method::delete_, "/v1/domains/{name}", Role::owner, {}, with(services, erase_domain)});
  endpoints.push_back({Method::post, "/v1/domains/{name}/verify", Role::editor, {}, verifying});
}

void add_tls_endpoints(Endpoints& endpoints, const DomainDirectory& directory) {
  Handler ask = [&directory](const Call& call) {
    const std::string_view name = call.query.text("domain");
    const bool served = !name.empty() && (directory.is_own_host(name) || directory.find(name) == kDefaultDomain);
    return served ? http::Response{.status = 204} : http::problem(404, "This is not one of the service's domains.");
  };
  endpoints.push_back({http::Method::get, "/v1/tls/ask", Role::viewer, {"domain"}, std::move(ask), Access::anyone});
}

}  // namespace curto::api
