#include "links/link_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "links/alias_claim.hpp"
#include "model/route.hpp"
#include "store/link_store.hpp"
#include "store/route_store.hpp"

namespace curto {
namespace {

// Each edit rewrites a row for each code.
constexpr std::size_t kMaxCodesOfALink = 100;

Status apply_edit(Link& link, const LinkInput& input, std::optional<bool> enabled, Time now) {
  if (link.deleted_at && !enabled.has_value()) return no_such_link();
  if (link.status == LinkStatus::taken_down) {
    return Error{.kind = ErrorKind::forbidden, .message = "This link was taken down, so it cannot be changed."};
  }
  const bool was_deleted = std::exchange(link.deleted_at, std::nullopt).has_value();
  input.apply_to(link.settings);
  if (input.alias && *input.alias != link.name.code) {
    link.name.code = *input.alias;
    link.is_alias = link.is_renamed = true;
  }
  if (enabled.has_value()) link.status = *enabled ? LinkStatus::active : LinkStatus::disabled;
  if (link.status == LinkStatus::expired) link.status = LinkStatus::active;
  link.status = link.status_at(now);
  if (enabled == true && link.status == LinkStatus::expired && !was_deleted) {
    return invalid("expires_at", "This link is past its expiry. Give a later expires_at, or null, to bring it back.");
  }
  return {};
}

// Stores `after`, and tells the transaction what each of the link's codes now leads to.
Status store(Transaction& transaction, const Link& before, const Link& after) {
  Connection& connection = transaction.connection;
  const std::vector<LinkName> names = link_store::names(connection, before);
  // Sorted, so that two edits take their locks in the same order.
  std::set<std::string> keys{lookup_key(after.name)};
  for (const LinkName& name : names) keys.insert(lookup_key(name));
  for (const std::string& key : keys) connection.lock(key);

  if (std::ranges::find(names, after.name) == names.end()) {
    if (names.size() >= kMaxCodesOfALink) {
      return invalid("custom_alias", fmt::format("This link has reached the limit of {} codes.", kMaxCodesOfALink));
    }
    const std::string routes = route_store::read(connection, lookup_key(after.name));
    if (Status free = check_alias_is_free(routes, after.name.code, after.workspace); !free) return free;
  }
  link_store::update(connection, before, after, names);
  for (const std::string& key : keys) transaction.changed.push_back({key, route_store::read(connection, key)});
  return {};
}

}  // namespace

Error no_such_link() { return {.kind = ErrorKind::not_found, .message = "There is no link with that code."}; }

Result<Link> LinkEditor::edit(const Principal& principal, const LinkName& name, LinkInput input,
                              std::optional<bool> enabled) {
  // A form may send back the code that the link has, which the alias policy must not judge anew.
  const bool same_code = input.alias == name.code;
  if (same_code) input.alias.reset();
  if (const Status checked = rules_.check(input); !checked) return checked.error();
  if (same_code) input.alias = name.code;
  return change(principal, name, [&](Link& link, Time now) { return apply_edit(link, input, enabled, now); });
}

Status LinkEditor::remove(const Principal& principal, const LinkName& name) {
  const Result<Link> removed = change(principal, name, [](Link& link, Time now) -> Status {
    if (link.deleted_at) return no_such_link();
    link.deleted_at = now;
    return {};
  });
  return removed ? Status{} : removed.error();
}

Result<Link> LinkEditor::change(const Principal& principal, const LinkName& name,
                                FunctionRef<Status(Link&, Time)> alter) {
  Link after;
  const Status changed = writer_.run([&](Transaction& transaction) -> Status {
    std::optional<Link> before = link_store::find(transaction.connection, name);
    if (!before || before->workspace != principal.workspace) return no_such_link();
    // Read again under the link's own lock, since another node may have been changing it by another code.
    transaction.connection.lock(fmt::format("link {}", before->id));
    before = link_store::find(transaction.connection, name);
    if (!before) return no_such_link();
    after = *before;
    after.updated_at = transaction.now;
    const Status altered = alter(after, transaction.now);
    return altered ? store(transaction, *before, after) : altered;
  });
  return changed ? Result<Link>(std::move(after)) : changed.error();
}

}  // namespace curto
