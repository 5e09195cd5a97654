#include "transfer/import/batch_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "links/link_claims.hpp"
#include "model/route.hpp"
#include "store/audit_store.hpp"
#include "store/change_feed.hpp"
#include "store/erased_codes.hpp"
#include "store/import_store.hpp"
#include "store/link_count_store.hpp"
#include "store/link_store.hpp"
#include "store/moderation_store.hpp"
#include "store/route_store.hpp"
#include "transfer/import/decision.hpp"

namespace curto::transfer {
namespace {

// A follower reads 200 of the feed's entries at once.
constexpr std::size_t kKeysInAFeedEntry = 500;
// A transaction can lose a race or a deadlock to a create.
constexpr int kTries = 3;
// Each is a few seconds. The command runs at a low priority, so on a busy machine its lease can be long in coming.
constexpr int kWaitsForALease = 10;
constexpr unsigned kTriesForALength = 8;

enum class Mode : std::uint8_t { write, rehearse, sift };

void announce(Connection& connection, std::span<const Lookup> changed, Time now) {
  for (std::size_t at = 0; at < changed.size(); at += kKeysInAFeedEntry) {
    change_feed::append(connection, changed.subspan(at, std::min(kKeysInAFeedEntry, changed.size() - at)), now);
  }
}

}  // namespace

// One attempt at a batch. Until settle(), it changes nothing that a second attempt would rely on.
class BatchWriter::Pass {
 public:
  Pass(BatchWriter& writer, Connection& connection, Mode mode, std::span<Entry> entries)
      : writer_(writer), connection_(connection), mode_(mode), now_(writer.parts_.clock.now()) {
    for (Entry& entry : entries) {
      if (entry.is_wanted) entries_.push_back(&entry);
    }
  }

  Status run() {
    look_ahead();
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      Entry& entry = *entries_[i];
      if (decisions_[i].outcome != Outcome::imported) continue;
      if (entry.is_erased) {
        keep_erased(entry, routes_[i], decisions_[i]);
        continue;
      }
      decisions_[i] =
          entry.row_hash.empty() ? decide(entry.link, {entry.link.name, entry.link.is_alias}, routes_[i]) : Decision{};
      if (decisions_[i].outcome != Outcome::imported || mode_ == Mode::sift) continue;
      if (const Status room = take_room(entry); !room) {
        decisions_[i] = {Outcome::skipped, room.error().message};
      } else if (Status placed = place(entry, routes_[i], decisions_[i]); !placed) {
        return placed;
      }
    }
    if (mode_ == Mode::write) counts_.apply(connection_);
    return {};
  }

  void settle() {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      Entry& entry = *entries_[i];
      const auto& [outcome, note] = decisions_[i];
      entry.report.outcome = outcome;
      entry.is_wanted = outcome == Outcome::imported;
      // What was said of the row is not true of the link that is there.
      if (!entry.is_wanted) entry.report.note.clear();
      if (!note.empty()) entry.add_note(note);
    }
    writer_.ids_.erase(writer_.ids_.begin(), writer_.ids_.begin() + ids_used_);
  }

  std::vector<Lookup> changed;

 private:
  // Reads in two round trips what settles most rows: that a code is new, or that a row was imported before.
  void look_ahead() {
    std::vector<std::string> keys;
    std::vector<std::string> more_locks;
    std::vector<import_store::RowKey> rows;
    for (const Entry* entry : entries_) {
      const bool has_code = entry->row_hash.empty();
      if (has_code) keys.push_back(lookup_key(entry->link.name));
      if (!has_code) rows.push_back({entry->link.workspace, entry->row_hash});
      for (const LinkCode& code : entry->further_codes) more_locks.push_back(lookup_key(code.name));
    }
    if (mode_ == Mode::write) {
      if (!rows.empty()) connection_.lock(fmt::format("import {}", rows.front().workspace));
      import_store::lock_all(connection_, keys);
      import_store::lock_all(connection_, more_locks);
    }
    std::vector<std::string> routes = route_store::read(connection_, keys, writer_.parts_.distributed).routes;
    const std::vector<std::optional<LinkName>> earlier = import_store::find_rows(connection_, rows);
    routes_.resize(entries_.size());
    decisions_.resize(entries_.size());
    for (std::size_t i = 0, with_code = 0, without = 0; i < entries_.size(); ++i) {
      if (entries_[i]->row_hash.empty()) {
        routes_[i] = std::move(routes[with_code++]);
      } else if (const std::optional<LinkName>& name = earlier[without++]) {
        entries_[i]->link.name = *name;
        decisions_[i].outcome = Outcome::existing;
      }
    }
  }

  // `routes` are those of its lookup key, from before this batch.
  Decision decide(const Link& link, const LinkCode& code, std::string_view routes) {
    const LinkName& name = code.name;
    if (mode_ == Mode::rehearse) {
      const std::optional<bool> same = writer_.scratch_.is_claimed_for(name, link.settings.destination);
      if (same) return decide_on_own_code(name, *same);
    }
    if (routes.empty() && name.code.find('/') == std::string::npos && !written_.contains(lookup_key(name))) return {};
    return decide_on_code(connection_, link, code, routes, writer_.principal_.is_operator(), now_);
  }

  // Whatever has the code already keeps it from new links just as well.
  void keep_erased(Entry& entry, std::string_view routes, Decision& decision) {
    Link& link = entry.link;
    if (link_store::find(connection_, link.name)) decision.outcome = Outcome::existing;
    if (decision.outcome != Outcome::imported || mode_ != Mode::write) return;
    if (!erased_workspace_) erased_workspace_ = erased_codes::find_or_make_workspace(connection_, now_);
    link.id = allocation_of(entry).id;
    note_change(link.name, routes.empty());
    erased_codes::insert(connection_, *erased_workspace_, link.id, {link.name, link.is_alias}, now_);
  }

  Status take_room(const Entry& entry) {
    const Quota quota = entry.policy->quotas.links;
    const WorkspaceId workspace = entry.link.workspace;
    if (!quota || entry.link.deleted_at) return {};
    const auto [links, is_new] = links_.try_emplace(workspace);
    if (is_new) {
      if (mode_ == Mode::write) lock_link_quota(connection_, workspace);
      links->second = link_count_store::links_in(connection_, workspace) + writer_.rehearsed_[workspace];
    }
    Status room = check_quota(quota, links->second, "links");
    if (room) ++links->second;
    if (room && mode_ == Mode::rehearse) ++writer_.rehearsed_[workspace];
    return room;
  }

  Status place(Entry& entry, std::string_view routes, Decision& decision) {
    Link& link = entry.link;
    std::vector<const LinkCode*> further;
    for (const LinkCode& code : entry.further_codes) {
      const Decision other = decide(link, code, route_store::read(connection_, lookup_key(code.name)));
      if (other.outcome == Outcome::imported) further.push_back(&code);
      if (other.outcome == Outcome::skipped) decision.add_note("One of its further codes is left out. " + other.note);
    }
    if (mode_ == Mode::rehearse) {
      if (entry.row_hash.empty()) writer_.scratch_.claim(link.name, link.settings.destination);
      for (const LinkCode* code : further) writer_.scratch_.claim(code->name, link.settings.destination);
      return {};
    }

    CodeAllocator::Allocation& allocation = allocation_of(entry);
    if (!entry.row_hash.empty()) {
      if (Status found = find_free_code(link.name.domain, allocation); !found) return found;
      link.name.code = allocation.code;
      import_store::insert_row(connection_, {link.workspace, entry.row_hash}, link.name);
    }
    link.id = allocation.id;
    link.is_renamed = !further.empty();
    for (const LinkCode* code : further) {
      note_change(code->name, route_store::read(connection_, lookup_key(code->name)).empty());
      link_store::insert_further_code(connection_, link, code->name, code->is_alias);
    }
    note_change(link.name, routes.empty());
    insert(link);
    return {};
  }

  CodeAllocator::Allocation& allocation_of(Entry& entry) {
    return entry.allocation ? *entry.allocation : writer_.ids_.at(ids_used_++);
  }

  Status find_free_code(DomainId domain, CodeAllocator::Allocation& allocation) {
    for (unsigned tries = 1; !route_store::read(connection_, lookup_key({domain, allocation.code})).empty(); ++tries) {
      Result<CodeAllocator::Allocation> other = writer_.parts_.codes.next_at_once(tries / kTriesForALength);
      if (!other) return other.error();
      allocation = std::move(*other);
    }
    return {};
  }

  void note_change(const LinkName& name, bool was_empty) {
    std::string key = lookup_key(name);
    if (written_.insert(key).second) changed.push_back({.key = std::move(key), .was_empty = was_empty});
  }

  void insert(const Link& link) {
    link_store::insert(connection_, link);
    if (link.settings.max_clicks && link.spent_clicks > 0) import_store::insert_spent(connection_, link);
    counts_.count(link, 1);
    // Takedowns count against their sites, so they are taken only on an operator's word.
    if (link.status == LinkStatus::taken_down ? writer_.principal_.is_operator() : link.warning.has_value()) {
      moderation_store::apply(connection_, std::array{LinkEvent{.by = writer_.principal_, .after = link}}, now_);
    }
    writer_.parts_.on_insert(connection_, link, now_);
  }

  BatchWriter& writer_;
  Connection& connection_;
  Mode mode_;
  Time now_;
  // These three go together.
  std::vector<Entry*> entries_;
  std::vector<std::string> routes_;
  std::vector<Decision> decisions_;

  std::unordered_set<std::string> written_;
  std::ptrdiff_t ids_used_ = 0;
  std::optional<WorkspaceId> erased_workspace_;
  link_count_store::Changes counts_;
  // For workspaces that have a quota.
  std::map<WorkspaceId, std::int64_t> links_;
};

Status BatchWriter::write(std::span<Entry> entries, const std::string& description) {
  if (std::ranges::none_of(entries, &Entry::is_wanted)) return {};
  const auto wanted =
      std::ranges::count_if(entries, [](const Entry& entry) { return entry.is_wanted && !entry.allocation; });
  while (std::ssize(ids_) < wanted) {
    Result<CodeAllocator::Allocation> allocation = allocate();
    if (!allocation) return allocation.error();
    ids_.push_back(std::move(*allocation));
  }

  std::optional<Pass> pass;
  bool may_retry = true;
  Status written;
  for (int tries = 0; may_retry && tries < kTries; ++tries) {
    may_retry = false;
    written = parts_.primary.write([&](Connection& connection) -> Status {
      try {
        const import_store::WideCache cache(connection);
        if (Status ran = pass.emplace(*this, connection, Mode::write, entries).run(); !ran) return ran;
        const Time now = parts_.clock.now();
        if (!is_audited_ && !pass->changed.empty()) {
          audit_store::append(
              connection, principal_,
              {.action = AuditAction::workspace_imported, .subject = principal_.workspace, .after = description}, now);
        }
        announce(connection, pass->changed, now);
        return {};
      } catch (const DatabaseError& failure) {
        may_retry = failure.scope() == DatabaseError::Scope::statement;
        throw;
      }
    });
  }
  if (!written || !pass) return written;
  is_audited_ |= !pass->changed.empty();
  pass->settle();
  // A node may have read the old rows after the feed's entry. A second entry, now that all is visible, drops them.
  if (!parts_.distributed) return {};
  return parts_.primary.apply([&](Connection& connection) { announce(connection, pass->changed, parts_.clock.now()); });
}

Result<CodeAllocator::Allocation> BatchWriter::allocate() const {
  for (int waits = 1;; ++waits) {
    Result<CodeAllocator::Allocation> allocation = parts_.codes.next();
    if (allocation || waits == kWaitsForALease) return allocation;
  }
}

Status BatchWriter::rehearse(std::span<Entry> entries) {
  return parts_.primary.read([&](Connection& connection) {
    Pass pass(*this, connection, Mode::rehearse, entries);
    if (pass.run()) pass.settle();
  });
}

Status BatchWriter::sift(std::span<Entry> entries) {
  return parts_.primary.read([&](Connection& connection) {
    Pass pass(*this, connection, Mode::sift, entries);
    if (pass.run()) pass.settle();
  });
}

}  // namespace curto::transfer
