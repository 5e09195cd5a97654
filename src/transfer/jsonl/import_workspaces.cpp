#include <fmt/core.h>

#include "accounts/account_change.hpp"
#include "accounts/domains/domain_change.hpp"
#include "store/account_store.hpp"
#include "transfer/import/record.hpp"
#include "transfer/jsonl/extras.hpp"
#include "transfer/jsonl/line_input.hpp"

namespace curto::transfer {
namespace {

Status make_workspace(const jsonl::WorkspaceLine& line, const ExtrasTarget& target) {
  return target.links.apply([&](Connection& connection) {
    AccountChange change(connection, target.principal, target.clock.now());
    const std::optional<Workspace> found = account_store::find_by_handle(connection, line.handle);
    if (!found) change.add_workspace(line.name, line.handle);
    // Every command makes that one, so it is there with no name of its own.
    const bool is_unnamed = found && found->handle == kDefaultWorkspace && found->name == kDefaultWorkspace;
    if (is_unnamed && line.name != found->name) change.rename_workspace(*found, line.name);
  });
}

Status make_domain(jsonl::DomainLine& line, const ExtrasTarget& target) {
  Domain& domain = line.domain;
  if (target.domains.find(domain.name)) return {};
  for (std::string* url : {&domain.landing.root_url, &domain.landing.not_found_url}) {
    if (url->empty()) continue;
    const Result<Destination> checked = parse_destination(*url, /*allow_private=*/true);
    if (!checked) return checked.error();
    *url = checked->url;
  }
  return target.links.write([&](Connection& connection) -> Status {
    const auto holder = account_store::find_by_handle(connection, line.workspace);
    if (!holder && !line.workspace.empty()) return invalid("workspace", "No earlier line has the domain's workspace.");
    domain.workspace = holder ? holder->id : target.principal.workspace;
    DomainChange change(connection, target.principal, target.clock.now());
    if (domain_store::find(connection, domain.name)) return {};
    domain_store::save(connection, domain);
    if (!domain.removed) change.record(AuditAction::domain_added, {}, domain_store::find(connection, domain.name));
    return {};
  });
}

}  // namespace

Status make_workspaces_and_domains(TextInput& text, const ExtrasTarget& target) {
  if (!target.whole_install || !target.principal.is_operator())
    return forbidden("Only an operator can import workspaces and domains.");
  jsonl::LineInput input(text);
  for (;;) {
    const Result<bool> more = input.advance(/*wants_links=*/false);
    if (!more) return more.error();
    // Only at the end, since exports may have been joined.
    if (!*more) break;
    if (!input.line()) continue;
    Status made;
    if (const auto* workspace = std::get_if<jsonl::WorkspaceLine>(&*input.line()))
      made = make_workspace(*workspace, target);
    if (auto* domain = std::get_if<jsonl::DomainLine>(&*input.line())) made = make_domain(*domain, target);
    if (!made && made.error().kind != ErrorKind::invalid) return made;
    if (!made) return bad_file(fmt::format("Line {}: {}", input.number(), made.error().message));
  }
  return target.domains.refresh();
}

}  // namespace curto::transfer
