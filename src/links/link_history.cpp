#include "links/link_history.hpp"

#include <boost/json/parse.hpp>

#include "store/audit_store.hpp"
#include "store/link_search.hpp"

namespace curto {
namespace {

constexpr std::int64_t kChangesInAPage = 50;
constexpr std::int64_t kChangesRead = 1000;

std::string destination_in(const std::string& link_json) {
  return std::string(boost::json::parse(link_json).at("long_url").as_string().subview());
}

// Newest first, for as long as `visit` returns true.
void for_each_edit(Connection& connection, WorkspaceId workspace, LinkId link, FunctionRef<bool(AuditRecord&)> visit) {
  AuditQuery query{workspace, SubjectKind::link, link, {.limit = kChangesInAPage}};
  for (bool more = true; more;) {
    std::vector<AuditRecord> page = audit_store::list(connection, query);
    more = std::ssize(page) == kChangesInAPage;
    for (AuditRecord& record : page) {
      query.page.cursor = record.id;
      if (record.entry.before && !visit(record)) return;
    }
  }
}

}  // namespace

std::vector<PastDestination> past_destinations(Connection& connection, const Link& link) {
  std::vector<PastDestination> found{{link.settings.destination, link.created_at}};
  std::int64_t read = 0;
  for_each_edit(connection, link.workspace, link.id, [&](const AuditRecord& record) {
    if (std::string before = destination_in(record.entry.before.value()); before != found.back().destination) {
      found.back().since = record.at;
      found.push_back({std::move(before), link.created_at});
    }
    return ++read < kChangesRead;
  });
  // When the oldest of them began is not known.
  if (read == kChangesRead && found.size() > 1) found.pop_back();
  return found;
}

std::vector<std::string> links_as_created(Connection& connection, const LinkFormatter& formatter, WorkspaceId workspace,
                                          std::span<const LinkId> ids) {
  const std::vector<Link> links = link_search::by_id(connection, {.workspace = workspace}, ids);
  std::vector<std::string> texts;
  for (const LinkId id : ids) {
    std::string& text = texts.emplace_back("{}");
    const auto link = std::ranges::find(links, id, &Link::id);
    if (link != links.end() && !link->updated_at) {
      Link made = *link;
      made.status = LinkStatus::active;
      made.spent_clicks = 0;
      text = formatter.to_text(made, made.created_at);
      continue;
    }
    for_each_edit(connection, workspace, id, [&](AuditRecord& record) {
      text = std::move(record.entry.before.value());
      return true;
    });
  }
  return texts;
}

}  // namespace curto
