#include <fmt/core.h>
#include <boost/json/parse.hpp>

#include "api/accounts/handlers.hpp"
#include "base/json_values.hpp"

namespace curto::api {
namespace {

Answer current(const AccountServices& services, const Call& call) {
  return show(200, services.workspaces.current(call.principal));
}

Answer list(const AccountServices& services, const Call& call) {
  const auto shown = [](const account_store::WorkspaceSummary& summary) {
    json::object out = to_json(summary.workspace);
    out.insert({{"members", summary.members}, {"quotas", to_json(summary.quotas)}});
    return out;
  };
  return show_page(call, [&](IdPage page) { return services.workspaces.list(page); }, shown);
}

Answer create(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string name = fields.required("name");
  if (const Status read = fields.finish(); !read) return read.error();
  return show(201, services.workspaces.create(call.principal, name));
}

Answer set_name(const AccountServices& services, const Call& call, Fields& fields) {
  const std::string name = fields.required("name");
  if (const Status read = fields.finish(); !read) return read.error();
  return show(200, services.workspaces.rename(call.principal, call.id(), name));
}

Answer erase(const AccountServices& services, const Call& call) {
  return empty_response(services.workspaces.erase(call.principal, call.id()));
}

Answer set_quotas(const AccountServices& services, const Call& call, Fields& fields) {
  Status done;
  const auto count = [&](std::string_view name, std::int64_t least = 0) {
    const Quota value = fields.integer(name);
    if (value && *value < least)
      done = invalid(std::string(name), fmt::format("{} must be at least {}, or null for no limit.", name, least));
    return value;
  };
  const Quotas quotas{count("links"), count("domains"),  count("members"),
                      count("keys"),  count("webhooks"), count("creates_per_minute", 1)};
  if (done) done = fields.finish();
  if (done) done = services.workspaces.set_quotas(call.principal, call.id(), quotas);
  return done ? Answer(json_response(200, to_json(quotas))) : done.error();
}

Answer policy(const AccountServices& services, const Call& call) {
  const Result<account_store::StoredPolicy> stored = services.workspaces.policy(call.principal);
  if (!stored) return stored.error();
  return json_response(200, {{"quotas", to_json(stored->quotas)}, {"aliases", to_json(stored->aliases)}});
}

Answer set_alias_rules(const AccountServices& services, const Call& call, Fields& fields) {
  const AliasRules defaults;
  AliasRules rules{fields.boolean("allowed").value_or(defaults.allowed),
                   fields.integer("min_length").value_or(defaults.min_length),
                   fields.integer("max_length").value_or(defaults.max_length), fields.text("pattern").value_or(""),
                   fields.texts("reserved_words").value_or(defaults.reserved_words)};
  if (const Status read = fields.finish(); !read) return read.error();
  return show(200, services.workspaces.set_alias_rules(call.principal, std::move(rules)));
}

json::object audit_json(const AuditRecord& record) {
  const auto parsed = [](const std::optional<std::string>& text) { return text ? json::parse(*text) : nullptr; };
  const AuditEntry& entry = record.entry;
  return {{"id", record.id},
          {"at", format_time(record.at)},
          {"action", to_string(entry.action)},
          {"subject_kind", to_string(subject_kind(entry.action))},
          {"subject_id", entry.subject},
          {"user", or_null(record.user)},
          {"key", record.key ? json::value{{"id", *record.key}, {"name", record.key_name}} : nullptr},
          {"request_id", text_or_null(record.request_id)},
          {"before", parsed(entry.before)},
          {"after", parsed(entry.after)}};
}

Result<std::vector<AuditRecord>> read_audit(const AccountServices& services, const AuditQuery& query) {
  Result<std::vector<AuditRecord>> records = services.workspaces.audit(query);
  if (!records) return records;
  std::vector<AuditEntry*> creates;
  std::vector<LinkId> links;
  for (AuditRecord& record : *records) {
    if (record.entry.action == AuditAction::link_created) links.push_back(creates.emplace_back(&record.entry)->subject);
  }
  Result<std::vector<std::string>> made = services.links_as_created(query.workspace, links);
  if (!made) return made.error();
  for (std::size_t i = 0; i < creates.size(); ++i) creates[i]->after = std::move((*made)[i]);
  return records;
}

Answer audit(const AccountServices& services, const Call& call) {
  const std::string_view scope = call.query.text("scope");
  const bool of_install = scope == "install";
  if (!of_install && !scope.empty() && scope != "workspace")
    return invalid("scope", "scope must be workspace or install.");
  if (const Status allowed = need_role(call.principal, of_install ? Role::operator_ : Role::owner); !allowed)
    return allowed.error();
  const std::optional<SubjectKind> kind = parse_subject_kind(call.query.text("subject_kind"));
  const Result<std::int64_t> subject = call.query.integer("subject_id", 0, 1, std::int64_t{1} << 62U);
  if (!subject) return subject.error();
  if (!kind && (*subject != 0 || !call.query.text("subject_kind").empty())) {
    return invalid("subject_kind", "subject_kind must be one of the kinds of subject, such as link or member.");
  }
  const WorkspaceId workspace = of_install ? kNoWorkspace : call.principal.workspace;
  return show_page(
      call, [&](IdPage page) { return read_audit(services, {workspace, kind, *subject, page}); }, audit_json);
}

}  // namespace

void add_workspace_endpoints(Endpoints& endpoints, const AccountServices& services) {
  using enum http::Method;
  const Endpoints these{
      {get, "/v1/workspace", Role::viewer, {}, with(services, current)},
      {get, "/v1/workspaces", Role::operator_, {"limit", "cursor"}, with(services, list), Access::install},
      {post, "/v1/workspaces", Role::viewer, {}, with_fields(services, create), Access::install},
      {patch, "/v1/workspaces/{id}", Role::owner, {}, with_fields(services, set_name)},
      {delete_, "/v1/workspaces/{id}", Role::owner, {}, with(services, erase)},
      {put, "/v1/workspaces/{id}/quotas", Role::operator_, {}, with_fields(services, set_quotas), Access::install},
      {get, "/v1/policy", Role::viewer, {}, with(services, policy)},
      {put, "/v1/policy/aliases", Role::owner, {}, with_fields(services, set_alias_rules)},
      {get,
       "/v1/audit",
       Role::owner,
       {"subject_kind", "subject_id", "scope", "limit", "cursor"},
       with(services, audit)},
  };
  endpoints.insert(endpoints.end(), these.begin(), these.end());
}

}  // namespace curto::api
