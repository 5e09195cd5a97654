#include "links/reputation/rescanner.hpp"

#include "base/crypto.hpp"
#include "links/reputation/landing_checks.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRescanLease = 30s;
constexpr std::size_t kLinksInARead = 250;
constexpr int kReadsInAStep = 8;

}  // namespace

Rescanner::Rescanner(const Parts& parts)
    : parts_(parts),
      popular_(parts.primary, parts.statistics),
      worker_(static_cast<std::int64_t>(random_number() >> 1U)) {}

Rescanner::~Rescanner() {
  if (held_ && held_->leased_until > parts_.clock.now()) std::ignore = save(*held_, 0s);
}

Result<bool> Rescanner::step() {
  const Result<LocalLists> local = parts_.reputation.local_lists();
  if (!local) return local.error();
  Result<RescanState> read = parts_.primary.fetch(link_check_store::read_rescans);
  if (!read) return read.error();
  RescanState& state = *read;
  const Time now = parts_.clock.now();
  if (state.worker != worker_ && state.leased_until > now) return false;

  const bool walk_is_due =
      local->edition() != state.edition || (!local->is_empty() && state.rounds == 0 && now - state.begun_at >= 24h);
  const bool asking_is_due =
      !parts_.reputation.providers().empty() && parts_.asked_per_hour > 0 && now - state.asked_at >= 1h;
  const bool has_work = walk_is_due || asking_is_due || state.rounds > 0;
  // The lease is kept while there are lists, so that workers with different copies of a feed do not take turns.
  if ((has_work || !local->is_empty()) && state.leased_until - now < kRescanLease / 2) {
    if (const Status leased = save(state, kRescanLease); !leased) return leased.error();
  }
  return has_work && held_ ? work(*local, state, walk_is_due, asking_is_due) : false;
}

Result<bool> Rescanner::work(const LocalLists& local, RescanState& state, bool walk_is_due, bool asking_is_due) {
  if (walk_is_due || asking_is_due) {
    const Result<bool> ranked = popular_.refresh(parts_.clock.now());
    if (!ranked) return ranked.error();
    if (!*ranked) return true;
  }
  // A new walk waits one pause, in which creates commit that were checked against the old lists.
  const bool was_walking = state.rounds > 0;
  Status done = asking_is_due ? choose_for_providers(state) : Status{};
  if (done && asking_is_due) {
    done = check_landings(parts_.primary, parts_.reputation, local, parts_.asked_per_hour, parts_.clock.now());
  }
  if (done && walk_is_due) done = begin_walk(local, state);
  if (done && was_walking) done = walk_on(local, state);
  if (done) done = save(state, kRescanLease);
  return done ? Result<bool>(was_walking && state.rounds > 0) : done.error();
}

Status Rescanner::begin_walk(const LocalLists& local, RescanState& state) {
  state.edition = local.edition();
  for (std::span<const LinkId> rest = popular_.ranking(); !rest.empty();) {
    const std::span<const LinkId> some = rest.first(std::min(rest.size(), kLinksInARead));
    rest = rest.subspan(some.size());
    const auto read = [some](Connection& connection) { return link_check_store::links_by_id(connection, some); };
    if (Status judged = judge(local, parts_.primary.fetch(read)); !judged) return judged;
  }
  state.rounds = state.after_link == 0 ? 1 : 2;
  state.begun_at = parts_.clock.now();
  return {};
}

Status Rescanner::walk_on(const LocalLists& local, RescanState& state) {
  for (int reads = 0; reads < kReadsInAStep && state.rounds > 0; ++reads) {
    const auto links = parts_.primary.fetch([&state](Connection& connection) {
      return link_check_store::links_after(connection, state.after_link, kLinksInARead);
    });
    if (Status judged = judge(local, links); !judged) return judged;
    state.after_link = links->size() == kLinksInARead ? links->back().id : 0;
    if (state.after_link == 0) --state.rounds;
  }
  return {};
}

// Half of the hour's links are the popular ones, and the rest are the next of all.
Status Rescanner::choose_for_providers(RescanState& state) {
  std::vector<LinkId> chosen = popular_.ranking();
  chosen.resize(std::min<std::size_t>(chosen.size(), (parts_.asked_per_hour + 1) / 2));
  const Time now = parts_.clock.now();
  const Status read = parts_.primary.read([&](Connection& connection) {
    const std::size_t room = parts_.asked_per_hour - chosen.size();
    const std::vector<LinkId> next = link_check_store::active_after(connection, state.asked_after_link, room);
    if (room > 0) state.asked_after_link = next.size() == room ? next.back() : 0;
    chosen.insert(chosen.end(), next.begin(), next.end());
  });
  if (!read) return read.error();
  state.asked_at = now;
  return parts_.primary.apply([&](Connection& connection) {
    // The latest is checked first.
    for (Time due_at = now; const LinkId link : chosen)
      link_check_store::enqueue_if_absent(connection, link, due_at -= 1ms);
  });
}

Status Rescanner::judge(const LocalLists& local, const Result<std::vector<Link>>& links) {
  if (!links) return links.error();
  LinkJudge judge(parts_.reputation, parts_.moderator, local, parts_.clock.now());
  for (const Link& link : *links) {
    if (const Result<bool> judged = judge.judge_locally(link); !judged) return judged.error();
  }
  return judge.apply();
}

Status Rescanner::save(RescanState& state, Duration lease) {
  const Time now = parts_.clock.now();
  state.worker = worker_;
  state.leased_until = now + lease;
  return parts_.primary.apply([&](Connection& connection) {
    held_ = link_check_store::write_rescans(connection, state, now) ? std::optional(state) : std::nullopt;
  });
}

}  // namespace curto
