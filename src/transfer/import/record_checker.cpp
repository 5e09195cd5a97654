#include "transfer/import/record_checker.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <bitset>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "model/code.hpp"
#include "model/destination.hpp"
#include "store/account_store.hpp"
#include "transfer/import/cells.hpp"

namespace curto::transfer {
namespace {

constexpr std::size_t kMaxTitleCharacters = 1024;
constexpr std::size_t kMaxShownCharacters = 2048;
constexpr std::size_t kMaxCodes = 1000;
constexpr std::size_t kDomainsListed = 20;
constexpr std::size_t kWorkspacesKept = 10'000;
// Room is left for the clicks to come.
constexpr std::int64_t kMostClicks = 1'000'000'000'000'000;

// A hash names its own costs, which every visitor's attempt would then pay.
bool is_affordable_hash(const std::string& hash) {
  static const RE2 shape(R"(\$argon2id\$v=19\$m=(\d{1,9}),t=([1-4]),p=1\$[A-Za-z0-9+/]{11,43}\$[A-Za-z0-9+/]{22,43})");
  constexpr std::int64_t kMostKilobytes = 64 * std::int64_t{1024};
  std::int64_t kilobytes = 0;
  return RE2::FullMatch(hash, shape, &kilobytes) && kilobytes <= kMostKilobytes;
}

// Those of an export keep their numbers, and so their clicks.
void keep_or_number_variants(Rules& rules) {
  std::bitset<kMaxVariants + 1> taken(1);
  for (const Rule& rule : rules) {
    for (const Variant& variant : rule.variants) {
      if (taken[variant.number]) return number_variants(rules, {});
      taken.set(variant.number);
    }
  }
}

// For a file that is not an operator's, which may neither shed a warning nor make one up.
void check_warning(Entry& entry, Time now) {
  std::optional<Warning>& warning = entry.link.warning;
  // Whoever undoes a takedown lifts the warning too.
  if (entry.link.takedown || (warning && !warning->holds_at(now))) warning.reset();
  if (!warning) return;
  // An operator's would keep every later check off the link, and Google's speaks in its name.
  if (warning->source == VerdictSource::operator_ || is_google(warning->source))
    return entry.refuse_destination(
        "It has a warning from an operator or from Google, so only an operator can import it.");
  warning->detail = "An imported file had this warning.";
  entry.add_note("It keeps its warning, until a check or an operator lifts it.");
}

}  // namespace

Result<Entry> RecordChecker::check(Record& record, Time now) {
  Entry entry{.report = {.line = record.line}, .link = std::move(record.link), .password = std::move(record.password)};
  const bool named_by_code = record.label.empty() && !record.codes.empty();
  entry.report.old_name = one_line(named_by_code ? record.codes.front().code : record.label, kMaxShownCharacters);
  entry.report.destination = one_line(entry.link.settings.destination, kMaxShownCharacters);
  for (const std::string& note : record.notes) entry.add_note(note);

  Status status = record.problem.empty() ? check_owner(record, entry) : invalid("", std::move(record.problem));
  entry.is_erased = record.is_erased;
  if (status && entry.is_erased) {
    entry.add_note("This code of an erased workspace is kept from new links.");
    if (!principal_.is_operator()) status = invalid("", "Only an operator can import the code of an erased workspace.");
  } else if (status) {
    check_state(record, entry, now);
    status = check_destination(entry);
    if (status) status = check_rules(entry);
    if (status) status = check_settings(entry);
  }
  if (status) status = check_names(record, entry);
  if (status) status = check_consistency(entry.link);
  if (status && !principal_.is_operator()) check_warning(entry, now);
  if (status) return entry;
  if (status.error().kind == ErrorKind::unavailable) return status.error();
  entry.skip(status.error().message);
  entry.link = {};
  return entry;
}

Status RecordChecker::check_owner(const Record& record, Entry& entry) {
  Link& link = entry.link;
  link.workspace = principal_.workspace;
  link.creator_key = principal_.key;
  link.creator_user = principal_.user;
  if (whole_install_ && !record.workspace.empty()) {
    if (workspaces_.size() > kWorkspacesKept) workspaces_.clear();
    if (!workspaces_.contains(record.workspace)) {
      const auto found = parts_.database.fetch(
          [&](Connection& connection) { return account_store::find_by_handle(connection, record.workspace); });
      if (!found) return found.error();
      // Only a dry run has not made it.
      const std::optional<Workspace>& workspace = *found;
      workspaces_[record.workspace] = workspace ? workspace->id : principal_.workspace;
    }
    link.workspace = workspaces_[record.workspace];
  }
  Result<std::shared_ptr<const WorkspacePolicy>> policy = parts_.policies.get(link.workspace);
  if (!policy) return policy.error();
  entry.policy = std::move(*policy);
  return {};
}

void RecordChecker::check_state(Record& record, Entry& entry, Time now) const {
  Link& link = entry.link;
  link.created_at = record.created_at.value_or(now);
  link.imported_clicks = std::clamp<std::int64_t>(link.imported_clicks, 0, kMostClicks);
  link.spent_clicks = std::clamp<std::int64_t>(link.spent_clicks, 0, kMostClicks);
  if (link.status == LinkStatus::deleted) {
    link.status = LinkStatus::active;
    link.deleted_at = link.deleted_at.value_or(now);
  }
  // A table gives only the status.
  if (link.status == LinkStatus::taken_down && !link.takedown)
    link.takedown = Takedown{.reason = "It was taken down before it was imported.", .at = now};
  entry.is_tombstone = !record.codes.empty() && link.status_at(now) != LinkStatus::active;

  std::string& hash = link.settings.password_hash;
  if (!hash.empty() && !is_affordable_hash(hash)) {
    hash.clear();
    record.lost_protection = true;
  }
  if (!record.lost_protection) return;
  if (link.takedown) link.takedown->was_disabled = true;
  if (link.status == LinkStatus::taken_down) return;
  link.status = LinkStatus::disabled;
  entry.add_note("Disabled, since it was or may have been protected.");
}

Status RecordChecker::check_destination(Entry& entry) const {
  std::string& destination = entry.link.settings.destination;
  Result<std::string> checked = parts_.checker.check_destination(destination);
  // Only an operator can undo a takedown, and needs to see where the link led.
  if (!checked && entry.link.status == LinkStatus::taken_down) {
    if (Result<Destination> parsed = parse_destination(destination, /*allow_private=*/true))
      checked = std::move(parsed->url);
  }
  if (!checked) {
    if (!entry.is_tombstone || checked.error().kind != ErrorKind::invalid) return checked.error();
    entry.refuse_destination(checked.error().message);
    return {};
  }
  const std::string start = to_lower(std::string_view(destination).substr(0, 6));
  if (!start.starts_with("http:") && start != "https:") entry.add_note("https:// was added to its destination.");
  entry.report.destination = destination = std::move(*checked);
  return {};
}

Status RecordChecker::check_rules(Entry& entry) const {
  Rules& rules = entry.link.settings.rules;
  if (rules.empty()) return {};
  LinkInput input{.rules = std::exchange(rules, {})};
  if (Status checked = parts_.checker.check(input, *entry.policy); !checked) {
    if (!entry.is_tombstone || checked.error().kind != ErrorKind::invalid) return checked;
    entry.add_note(checked.error().message + " It does not redirect, so it keeps its code and loses its rules.");
    return {};
  }
  if (input.rules) rules = std::move(*input.rules);
  keep_or_number_variants(rules);
  return {};
}

Status RecordChecker::check_settings(Entry& entry) const {
  LinkSettings& settings = entry.link.settings;
  if (count_characters(settings.title) > kMaxTitleCharacters) entry.add_note("Its title was cut to 1,024 characters.");
  LinkInput input{.title = one_line(settings.title, kMaxTitleCharacters),
                  .redirect_type = settings.redirect_type,
                  .max_clicks = settings.max_clicks};
  if (!settings.tags.empty()) input.tags = std::move(settings.tags);
  if (!entry.password.empty()) input.password = entry.password;
  if (Status checked = parts_.checker.check(input, *entry.policy); !checked) return checked;
  if (input.title) settings.title = std::move(*input.title);
  if (input.tags) settings.tags = std::move(*input.tags);
  return {};
}

Status RecordChecker::check_names(const Record& record, Entry& entry) {
  Link& link = entry.link;
  if (record.codes.size() > kMaxCodes) return invalid("", "It has more than the limit of 1,000 codes.");
  link.name = {find_domain(record, record.domain, link.workspace)};
  link.is_alias = false;
  for (const RecordCode& code : record.codes) {
    const DomainId domain = code.domain ? find_domain(record, *code.domain, link.workspace) : link.name.domain;
    Result<LinkName> name = check_code(domain, code.code);
    if (&code == &record.codes.front()) {
      if (!name) return name.error();
      link.name = std::move(*name);
      link.is_alias = code.is_alias;
    } else if (!name) {
      entry.add_note(fmt::format("One of its further codes is left out. {}", name.error().message));
    } else if (*name != link.name && std::ranges::count(entry.further_codes, *name, &LinkCode::name) == 0) {
      entry.further_codes.push_back({std::move(*name), code.is_alias});
    }
  }
  return {};
}

DomainId RecordChecker::find_domain(const Record& record, const std::string& name, WorkspaceId workspace) {
  if (name.empty()) return kDefaultDomain;
  const std::string_view host = name.find("://") == std::string::npos ? name : split_short_url(name).host;
  const bool is_of_install = whole_install_ && !record.workspace.empty();
  if (const std::optional<DomainId> id = parts_.domains.find(host)) {
    // An install's links stay on a domain that is removed, and so stay dead.
    if (is_of_install || parts_.domains.find_usable(workspace, host)) return *id;
  }
  if (is_of_install && dry_run_) return kFirstUnmadeDomain + static_cast<DomainId>(table_hash(host) >> 33U);
  const std::string shown = one_line(host, kMaxDomainNameBytes);
  ++unknown_domains_[unknown_domains_.size() < kDomainsListed || unknown_domains_.contains(shown) ? shown : ""];
  return kDefaultDomain;
}

Result<LinkName> RecordChecker::check_code(DomainId domain, std::string_view code) const {
  // The old service may have sat in the same folder as this one does.
  const std::string base = code_in_path(parts_.url.path()) + '/';
  while (base.size() > 1 && code.starts_with(base)) code.remove_prefix(base.size());
  Result<std::string> alias = parse_alias(code);
  if (!alias) return alias.error();
  return LinkName{domain, std::move(*alias)};
}

std::vector<std::string> RecordChecker::notes() const {
  std::vector<std::string> notes;
  notes.reserve(unknown_domains_.size());
  for (const auto& [name, count] : unknown_domains_) {
    notes.push_back(
        fmt::format("The default domain, {}, takes the links of {}, which this workspace does not have ({}).",
                    parts_.url.domain(), name.empty() ? "further domains" : name, count));
  }
  return notes;
}

}  // namespace curto::transfer
