#include "links/moderation/sweeper.hpp"

#include <boost/json/serialize.hpp>

#include "accounts/account_json.hpp"
#include "base/json_values.hpp"
#include "base/metrics.hpp"
#include "links/moderation/moderate.hpp"
#include "store/account_store.hpp"
#include "store/audit_store.hpp"
#include "store/sweep_store.hpp"

namespace curto {
namespace {

// A link has a row for each of its codes, and each row can be large, so these end a stride early.
constexpr std::size_t kCodesInAStride = 200;
constexpr std::size_t kTextInAStride = 512 * std::size_t{1024};

Error no_such_sweep() { return not_found("There is no sweep with that ID."); }

Status check_exists(Connection& connection, const SweepTarget& target) {
  if (target.workspace && !account_store::find_workspace(connection, *target.workspace)) {
    return invalid("workspace_id", "There is no workspace with that ID.");
  }
  // A removed user's links can still be swept.
  if (target.user && !connection.query_integer("SELECT id FROM users WHERE id = $1", {target.user})) {
    return invalid("user_id", "There is no user with that ID.");
  }
  return {};
}

// In the install's own log. Each link gets an entry in its workspace's.
void log_sweep(Transaction& transaction, AuditAction action, const Sweep& sweep) {
  Principal by = sweep.by;
  by.workspace = 0;
  audit_store::append(transaction.connection, by, {action, sweep.id, {}, boost::json::serialize(to_json(sweep))},
                      transaction.now);
}

Outcome take_down(Link& link, Sweep& sweep, Time now) {
  if (link.status == LinkStatus::taken_down || !sweep.target.covers(link)) return Outcome::unchanged;
  mark_taken_down(link, {.reason = sweep.reason, .at = now, .sweep = sweep.id});
  ++sweep.taken_down;
  return Outcome::logged;
}

// A later sweep passed over the links that were down already, so those that it covers become its own.
Outcome restore(Link& link, Sweep& sweep, std::span<Sweep> later, const Transaction& transaction) {
  if (!link.takedown || link.takedown->sweep != sweep.id) return Outcome::unchanged;
  mark_restored(link, transaction.now);
  for (Sweep& heir : later) {
    if (take_down(link, heir, transaction.now) == Outcome::unchanged) continue;
    sweep_store::update(transaction.connection, heir);
    return Outcome::logged;
  }
  ++sweep.restored;
  return Outcome::logged;
}

void take_stride(Transaction& transaction, Sweep& sweep, const sweep_store::Stride& stride) {
  const bool undoes = sweep.is_undone();
  std::vector<Sweep> later =
      undoes ? sweep_store::standing_after(transaction.connection, sweep.id) : std::vector<Sweep>{};
  const std::size_t codes_before = transaction.changed.size();
  std::size_t text = 0;
  for (const auto& [name, place] : stride.steps) {
    if (transaction.changed.size() - codes_before >= kCodesInAStride || text >= kTextInAStride) return;
    // It fails only for a link of an erased workspace.
    std::ignore = moderate(transaction, sweep.by, name, undoes ? sweep.restore_reason : sweep.reason, [&](Link& link) {
      for (const std::string_view destination : destinations_of(link.settings)) text += destination.size();
      return Result<Outcome>(undoes ? restore(link, sweep, later, transaction)
                                    : take_down(link, sweep, transaction.now));
    });
    sweep.place = place;
  }
  sweep.place = stride.next.value_or(SweepPlace{});
  if (!stride.next) sweep.state = undoes ? SweepState::restored : SweepState::taken_down;
}

}  // namespace

boost::json::object to_json(const Sweep& sweep) {
  return {{"id", sweep.id},
          {"destination_domain", text_or_null(sweep.target.destination_domain.value_or(""))},
          {"workspace_id", or_null(sweep.target.workspace)},
          {"user_id", or_null(sweep.target.user)},
          {"reason", sweep.reason},
          {"state", to_string(sweep.state)},
          {"created_at", format_time(sweep.created_at)},
          {"taken_down", sweep.taken_down},
          {"restored", sweep.restored},
          {"restore_reason", text_or_null(sweep.restore_reason)}};
}

Result<Sweep> Sweeper::start(const Principal& principal, SweepTarget target, std::string_view reason) {
  if (const Status allowed = need_role(principal, Role::operator_); !allowed) return allowed.error();
  const std::array given{target.destination_domain.has_value(), target.workspace.has_value(), target.user.has_value()};
  if (std::ranges::count(given, true) != 1) {
    return invalid("destination_domain", "Give exactly one of destination_domain, workspace_id and user_id.");
  }
  if (target.destination_domain) {
    Result<std::string> domain = parse_destination_domain(*target.destination_domain);
    if (!domain) return domain.error();
    target.destination_domain = std::move(*domain);
  }
  const Result<std::string> why = parse_reason(reason);
  if (!why) return why.error();
  return write([&](Transaction& transaction) -> Result<Sweep> {
    if (const Status exists = check_exists(transaction.connection, target); !exists) return exists.error();
    Sweep sweep{.target = target, .reason = *why, .created_at = transaction.now, .by = principal};
    sweep_store::insert(transaction.connection, sweep);
    log_sweep(transaction, AuditAction::sweep_started, sweep);
    return sweep;
  });
}

Result<Sweep> Sweeper::undo(const Principal& principal, std::int64_t id, std::string_view reason) {
  if (const Status allowed = need_role(principal, Role::operator_); !allowed) return allowed.error();
  const Result<std::string> why = parse_reason(reason);
  if (!why) return why.error();
  return write([&](Transaction& transaction) -> Result<Sweep> {
    std::optional<Sweep> sweep = sweep_store::find(transaction.connection, id);
    if (!sweep) return no_such_sweep();
    if (sweep->is_undone()) return conflict("This sweep has been undone already.");
    sweep->state = SweepState::restoring;
    sweep->restore_reason = *why;
    sweep->place = {};
    sweep->by = principal;
    sweep_store::update(transaction.connection, *sweep);
    log_sweep(transaction, AuditAction::sweep_undone, *sweep);
    return *sweep;
  });
}

Result<Sweep> Sweeper::get(std::int64_t id) {
  const auto found = primary_.fetch([&](Connection& connection) { return sweep_store::find(connection, id); });
  if (!found) return found.error();
  const std::optional<Sweep>& sweep = *found;
  return sweep ? Result<Sweep>(*sweep) : no_such_sweep();
}

Result<std::vector<Sweep>> Sweeper::list(IdPage page) {
  return primary_.fetch([&](Connection& connection) { return sweep_store::list(connection, page); });
}

Result<Sweep> Sweeper::advance(const Sweep& sweep) {
  if (!sweep.is_running()) return sweep;
  // The search is done outside the transaction, so it never holds the writer.
  const auto stride =
      primary_.fetch([&](Connection& connection) { return sweep_store::next_stride(connection, sweep); });
  if (!stride) return stride.error();
  std::int64_t taken_down = 0;
  Result<Sweep> after = write([&](Transaction& transaction) -> Result<Sweep> {
    taken_down = 0;
    std::optional<Sweep> stored = sweep_store::find(transaction.connection, sweep.id);
    if (!stored) return no_such_sweep();
    // Somebody else has taken this stride, or has undone the sweep.
    if (stored->state != sweep.state || stored->place != sweep.place) return *stored;
    const std::int64_t before = stored->taken_down;
    take_stride(transaction, *stored, *stride);
    sweep_store::update(transaction.connection, *stored);
    taken_down = stored->taken_down - before;
    return *stored;
  });
  if (after) metrics::add(metrics::Counter::takedowns, static_cast<std::uint64_t>(taken_down));
  return after;
}

Result<bool> Sweeper::advance_all() {
  const auto running = primary_.fetch([](Connection& connection) { return sweep_store::running(connection); });
  if (!running) return running.error();
  for (const Sweep& sweep : *running) {
    if (const Result<Sweep> advanced = advance(sweep); !advanced) return advanced.error();
  }
  return !running->empty();
}

Result<Sweep> Sweeper::write(FunctionRef<Result<Sweep>(Transaction&)> work) {
  return commit_one<Sweep>(writer_, [&](Transaction& transaction) {
    sweep_store::lock(transaction.connection);
    return work(transaction);
  });
}

}  // namespace curto
