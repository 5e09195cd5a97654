#include "links/reputation/due_checks.hpp"

#include <map>

#include "store/link_check_store.hpp"

namespace curto {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLinksInAStep = 64;
constexpr Duration kTimeout = 4s;
constexpr Duration kLease = 30s;

// Doubles from a second to about eight minutes, which is well within the life of a warning.
Duration pause_after(std::int64_t tries) { return 1s * (1 << std::min<std::int64_t>(tries, 9)); }

// The links to check again, each with the time until which the providers would say the same.
using Unsettled = std::map<LinkId, Time>;

Result<Unsettled> judge_links(const std::vector<Link>& links, Reputation& reputation, Moderator& moderator, Time now) {
  const Result<LocalLists> local = reputation.local_lists();
  if (!local) return local.error();
  LinkJudge judge(reputation, moderator, *local, now);
  std::vector<const Link*> asked;
  std::vector<Destinations> destinations;
  for (const Link& link : links) {
    const Result<bool> goes_on = judge.judge_locally(link);
    if (!goes_on) return goes_on.error();
    if (!*goes_on) continue;
    asked.push_back(&link);
    destinations.push_back(destinations_of(link.settings));
  }
  // The lists' verdicts do not wait for a slow provider.
  if (const Status applied = judge.apply(); !applied) return applied.error();

  const std::vector<std::optional<Advice>> advice = reputation.ask(*local, destinations, kTimeout);
  Unsettled unsettled;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (const Status judged = advice[i] ? judge.judge_by(*asked[i], *advice[i]) : Status{}; !judged)
      return judged.error();
    if (!advice[i] || advice[i]->warning) unsettled[asked[i]->id] = advice[i] ? advice[i]->fresh_until : Time{};
  }
  if (const Status applied = judge.apply(); !applied) return applied.error();
  return unsettled;
}

std::optional<Time> next_time(const LinkCheck& check, const Unsettled& unsettled, Time now) {
  const auto found = unsettled.find(check.link);
  if (found == unsettled.end()) return std::nullopt;
  return found->second > now ? found->second : now + pause_after(check.tries);
}

}  // namespace

Result<bool> run_due_checks(Database& primary, Reputation& reputation, Moderator& moderator, const Clock& clock) {
  const Result<std::vector<LinkCheck>> checks = link_check_store::claim(primary, kLinksInAStep, clock.now(), kLease);
  if (!checks) return checks.error();
  if (checks->empty()) return false;
  std::vector<LinkId> ids;
  for (const LinkCheck& check : *checks) ids.push_back(check.link);
  const auto links =
      primary.fetch([&](Connection& connection) { return link_check_store::links_by_id(connection, ids); });
  if (!links) return links.error();
  const Result<Unsettled> unsettled = judge_links(*links, reputation, moderator, clock.now());
  if (!unsettled) return unsettled.error();
  const Status finished = primary.apply([&](Connection& connection) {
    for (const LinkCheck& check : *checks)
      link_check_store::finish(connection, check, next_time(check, *unsettled, clock.now()));
  });
  return finished ? Result<bool>(checks->size() == kLinksInAStep) : finished.error();
}

}  // namespace curto
