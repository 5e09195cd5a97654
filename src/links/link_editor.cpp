#include "links/link_editor.hpp"

#include <algorithm>

#include "abuse/reputation/reputation.hpp"
#include "links/link_change.hpp"
#include "links/link_claims.hpp"
#include "store/click_limit_store.hpp"
#include "store/moderation_store.hpp"

namespace curto {
namespace {

// The tags of `link`, less `removed`, with `added`.
Status change_tags(Link& link, const std::vector<std::string>& removed, const std::vector<std::string>& added) {
  std::vector<std::string>& tags = link.settings.tags;
  std::erase_if(tags, [&](const std::string& tag) { return std::ranges::find(removed, tag) != removed.end(); });
  std::ranges::copy_if(added, std::back_inserter(tags),
                       [&](const std::string& tag) { return std::ranges::find(tags, tag) == tags.end(); });
  const Result<std::vector<std::string>> checked = parse_tags(tags);
  return checked ? Status{} : checked.error();
}

Status apply_edit(Link& link, const LinkEdit& edit, Time now) {
  if (link.deleted_at && !edit.enabled.has_value()) return no_such_link();
  if (link.status == LinkStatus::taken_down) return forbidden("This link was taken down, so it cannot be changed.");
  const bool was_deleted = std::exchange(link.deleted_at, std::nullopt).has_value();
  edit.input.apply_to(link.settings);
  if (Status tagged = change_tags(link, edit.remove_tags, edit.add_tags); !tagged) return tagged;
  if (edit.input.alias && *edit.input.alias != link.name.code) {
    link.name.code = *edit.input.alias;
    link.is_alias = true;
  }
  if (edit.enabled.has_value()) link.status = *edit.enabled ? LinkStatus::active : LinkStatus::disabled;
  if (link.status == LinkStatus::expired) link.status = LinkStatus::active;
  link.status = link.status_at(now);
  if (edit.enabled == true && link.status == LinkStatus::expired && !was_deleted) {
    const bool by_time = link.settings.expires_at && *link.settings.expires_at <= now;
    return by_time ? invalid("expires_at",
                             "This link is past its expiry. Give a later expires_at, or null, to bring it back.")
                   : invalid("max_clicks",
                             "This link has used up its clicks. Give a higher max_clicks, or null, to bring it back.");
  }
  return check_consistency(link);
}

// What reputation makes of the destinations that the edit brings.
Result<std::optional<Warning>> screen_edit(const LinkChecker& checker, const Principal& principal,
                                           const LinkInput& input) {
  if (!input.destination && !input.rules) return {std::nullopt};
  Link link{.settings = {.destination = input.destination.value_or(""), .rules = input.rules.value_or(Rules{})}};
  const Status screened = checker.screen(principal, std::array{&link}).front();
  if (!screened) return screened.error();
  return std::move(link.warning);
}

// An edit must be no way to trade a warning for a milder one.
void add_warning(const Transaction& transaction, Link& link, const Warning& warning) {
  const bool has_one = link.warning && link.warning->holds_at(transaction.now);
  if ((!has_one || warning.blocks()) && moderation_store::may_flag(transaction.connection, link, warning.source)) {
    link.warning = warning;
  }
}

// Rescans pass over links that lead nowhere, so an edit that can bring one back needs the lists.
Result<std::optional<LocalLists>> lists_for(const LinkEdit& edit, Reputation& reputation) {
  if (edit.enabled != true && !edit.input.expires_at && !edit.input.max_clicks) return {std::nullopt};
  Result<LocalLists> lists = reputation.local_lists();
  if (!lists) return lists.error();
  return {std::move(*lists)};
}

void block_if_listed(const Transaction& transaction, Link& link, const LocalLists& lists) {
  for (const std::string_view destination : destinations_of(link.settings)) {
    const Listing listing = lists.look_up(destination);
    if (listing.is_refused()) return add_warning(transaction, link, listing.warning());
  }
}

}  // namespace

Result<LinkEditor::Results> LinkEditor::edit(const Principal& principal, std::span<const LinkName> names,
                                             LinkEdit edit) {
  const auto policy = policies_.get(principal.workspace);
  if (!policy) return policy.error();
  if (const Status checked = check(edit, names, **policy); !checked) return checked.error();
  const Result<DomainId> domain =
      edit.domain ? domains_.find_usable(principal.workspace, *edit.domain) : kDefaultDomain;
  if (!domain) return domain.error();
  const Result<std::optional<Warning>> screened = screen_edit(checker_, principal, edit.input);
  if (!screened) return screened.error();
  if (const Status hashed = checker_.hash_password(edit.input); !hashed) return hashed.error();
  const Result<std::optional<LocalLists>> lists = lists_for(edit, checker_.reputation());
  if (!lists) return lists.error();

  return change(principal, names, [&](Link& link, Transaction& transaction) {
    if (edit.domain) link.name.domain = *domain;
    if (edit.input.max_clicks) link.spent_clicks = click_limit_store::spent(transaction.connection, link.id);
    const bool was_deleted = link.deleted_at.has_value();
    const Status edited = apply_edit(link, edit, transaction.now);
    if (const std::optional<Warning>& warning = *screened) add_warning(transaction, link, *warning);
    if (const std::optional<LocalLists>& local = *lists) block_if_listed(transaction, link, *local);
    return edited && was_deleted ? check_link_quota(transaction, link.workspace, **policy) : edited;
  });
}

LinkEditor::Results LinkEditor::remove(const Principal& principal, std::span<const LinkName> names) {
  return change(principal, names, [](Link& link, const Transaction& transaction) -> Status {
    if (link.deleted_at) return no_such_link();
    link.deleted_at = transaction.now;
    return {};
  });
}

LinkEditor::Results LinkEditor::replace_tag(const Principal& principal, std::span<const LinkName> names,
                                            const std::string& tag, const std::string& new_tag) {
  const std::vector<std::string> added = new_tag.empty() ? std::vector<std::string>{} : std::vector{new_tag};
  return change(principal, names,
                [&](Link& link, const Transaction& /*transaction*/) { return change_tags(link, {tag}, added); });
}

Status LinkEditor::check(LinkEdit& edit, std::span<const LinkName> names, const WorkspacePolicy& policy) const {
  if (edit.input.alias && names.size() > 1) return invalid("custom_alias", "Only one link can have an alias.");
  // A form may send back the code that the link has, which the alias policy must not judge anew.
  const bool same_code = !names.empty() && edit.input.alias == names.front().code;
  if (same_code) edit.input.alias.reset();
  if (Status checked = checker_.check(edit.input, policy); !checked) return checked;
  if (same_code) edit.input.alias = names.front().code;

  for (std::vector<std::string>* tags : {&edit.add_tags, &edit.remove_tags}) {
    Result<std::vector<std::string>> checked = parse_tags(*tags);
    if (!checked) return checked.error();
    *tags = std::move(*checked);
  }
  return {};
}

LinkEditor::Results LinkEditor::change(const Principal& principal, std::span<const LinkName> names,
                                       FunctionRef<Status(Link&, Transaction&)> alter) {
  std::vector<Link> changed(names.size());
  const std::vector<Status> outcomes =
      writer_.run(names.size(), [&](Transaction& transaction, std::size_t i) -> Status {
        std::optional<Link> before = find_for_change(transaction.connection, names[i], principal.workspace);
        if (!before) return no_such_link();
        Link& after = changed[i] = *before;
        after.updated_at = transaction.now;
        Status status = alter(after, transaction);
        if (status) status = store_change(transaction, *before, after);
        if (status) transaction.events.push_back({principal, std::move(before), after});
        return status;
      });
  Results results;
  for (const Status& outcome : outcomes) {
    results.push_back(outcome ? Result<Link>(std::move(changed[results.size()])) : outcome.error());
  }
  return results;
}

}  // namespace curto
