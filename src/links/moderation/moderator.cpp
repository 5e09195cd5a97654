#include "links/moderation/moderator.hpp"

#include <algorithm>

#include "abuse/reputation/provider.hpp"
#include "base/metrics.hpp"
#include "links/moderation/moderate.hpp"
#include "store/moderation_store.hpp"

namespace curto {
namespace {

Status check_is_up(const Link& link) {
  return link.status == LinkStatus::taken_down ? conflict("This link is taken down. Restore it first.") : Status{};
}

void acquit(Connection& connection, Link& link) {
  if (link.warning) moderation_store::overrule(connection, link, link.warning->source);
  link.warning.reset();
  moderation_store::close_case(connection, link.id);
}

Outcome set_warning(Link& link, Warning warning, Time now) {
  if (const Time latest = now + kLongestWarning; is_google(warning.source)) {
    warning.expires_at = std::min(warning.expires_at.value_or(latest), latest);
  }
  if (link.warning == warning) return Outcome::unchanged;
  const bool renews = link.warning && link.warning->source == warning.source && link.warning->threat == warning.threat;
  link.warning = std::move(warning);
  return renews ? Outcome::quiet : Outcome::logged;
}

// An owner who keeps editing a link's other destinations must not outrun every verdict against it.
bool still_holds(const Verdict& verdict, const Link& link) {
  const std::vector<std::string_view> judged = destinations_of(verdict.link.settings);
  const std::vector<std::string_view> present = destinations_of(link.settings);
  if (!verdict.warning) return judged == present;
  return std::ranges::all_of(judged, [&](std::string_view one) { return std::ranges::count(present, one) > 0; });
}

Outcome judge(Transaction& transaction, Link& link, const Verdict& verdict) {
  if (link.status == LinkStatus::taken_down || !still_holds(verdict, link)) return Outcome::unchanged;
  if (verdict.warning) {
    const bool allowed = moderation_store::may_flag(transaction.connection, link, verdict.warning->source);
    return allowed ? set_warning(link, *verdict.warning, transaction.now) : Outcome::unchanged;
  }
  if (!link.warning || link.warning->source == VerdictSource::operator_) return Outcome::unchanged;
  link.warning.reset();
  return Outcome::logged;
}

}  // namespace

Result<Link> Moderator::take_down(const Principal& principal, const LinkName& name, std::string_view reason) {
  const auto alter = [](Link& link, const Transaction& transaction, const std::string& why) {
    mark_taken_down(link, {VerdictSource::operator_, why, transaction.now});
    return Status{};
  };
  Result<Link> link = decide(principal, name, reason, alter);
  if (link) metrics::add(metrics::Counter::takedowns);
  return link;
}

Result<Link> Moderator::restore(const Principal& principal, const LinkName& name, std::string_view reason) {
  return decide(principal, name, reason, [](Link& link, const Transaction& transaction, const auto& /*why*/) -> Status {
    if (link.status != LinkStatus::taken_down) return conflict("This link is not taken down.");
    acquit(transaction.connection, link);
    mark_restored(link, transaction.now);
    return {};
  });
}

Result<Link> Moderator::flag(const Principal& principal, const LinkName& name, Threat threat, std::string_view reason) {
  return decide(principal, name, reason, [&](Link& link, const Transaction& /*transaction*/, const std::string& why) {
    link.warning = Warning{VerdictSource::operator_, threat, why};
    return check_is_up(link);
  });
}

Result<Link> Moderator::clear(const Principal& principal, const LinkName& name, std::string_view reason) {
  return decide(principal, name, reason, [](Link& link, const Transaction& transaction, const auto& /*why*/) {
    Status up = check_is_up(link);
    if (up) acquit(transaction.connection, link);
    return up;
  });
}

Result<Link> Moderator::decide(const Principal& principal, const LinkName& name, std::string_view reason, Alter alter) {
  if (const Status allowed = need_role(principal, Role::operator_); !allowed) return allowed.error();
  const Result<std::string> why = parse_reason(reason);
  if (!why) return why.error();
  return commit_one<Link>(writer_, [&](Transaction& transaction) {
    return moderate(transaction, principal, name, *why, [&](Link& link) -> Result<Outcome> {
      const Status altered = alter(link, transaction, *why);
      return altered ? Result<Outcome>(Outcome::logged) : altered.error();
    });
  });
}

std::vector<Status> Moderator::apply(std::span<const Verdict> verdicts) {
  if (verdicts.empty()) return {};
  return writer_.run(verdicts.size(), [&](Transaction& transaction, std::size_t i) -> Status {
    const Verdict& verdict = verdicts[i];
    const Result<Link> judged = moderate(transaction, {}, verdict.link.name, verdict.reason,
                                         [&](Link& link) { return judge(transaction, link, verdict); });
    return judged || judged.error().kind == ErrorKind::not_found ? Status{} : judged.error();
  });
}

}  // namespace curto
