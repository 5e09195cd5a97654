#include "store/moderation_store.hpp"

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "model/domain.hpp"
#include "model/registrable_domain.hpp"
#include "store/link_store.hpp"

namespace curto::moderation_store {
namespace {

constexpr std::int64_t kMostTakedownsCounted = 1000;
constexpr std::int64_t kReportsKept = 20;

std::string hash_destinations(const Link& link) {
  return sha256(fmt::to_string(fmt::join(destinations_of(link.settings), "\n")));
}

void note_takedown(Connection& connection, const Link& link, Time now) {
  const std::int64_t sweep = link.takedown ? link.takedown->sweep : 0;
  connection.execute(
      "INSERT INTO moderation_cases (link_id, state, since, reports, sweep_id) VALUES ($1, 'taken_down', $2, 0, $3) "
      "ON CONFLICT (link_id) DO UPDATE SET state = 'taken_down', since = $2, sweep_id = $3",
      {link.id, now, sweep == 0 ? std::nullopt : std::optional(sweep)});
  for (const std::string_view destination : destinations_of(link.settings)) {
    connection.execute("INSERT INTO takedown_domains (link_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                       {link.id, registrable_domain(host_of(destination)).substr(0, kMaxDomainNameBytes)});
  }
}

// A link that was reported before its takedown, or is flagged, goes back to the queue.
void note_restore(Connection& connection, const Link& link, Time now) {
  connection.execute("DELETE FROM takedown_domains WHERE link_id = $1", {link.id});
  connection.execute("UPDATE moderation_cases SET state = 'open', since = $2, sweep_id = NULL WHERE link_id = $1",
                     {link.id, now});
}

void note_warning(Connection& connection, const Link& link, Time now) {
  if (!link.warning)
    return connection.execute("DELETE FROM moderation_cases WHERE link_id = $1 AND reports = 0", {link.id});
  connection.execute(
      "INSERT INTO moderation_cases (link_id, state, since, reports) VALUES ($1, 'open', $2, 0) ON CONFLICT DO NOTHING",
      {link.id, now});
}

}  // namespace

std::optional<Link> find_link(Connection& connection, LinkId id) {
  std::vector<Link> found = link_store::select(connection, "WHERE id = $1 AND is_current + 0 = 1", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

void apply(Connection& connection, std::span<const LinkEvent> events, Time now) {
  for (const auto& [by, before, after, reason] : events) {
    const bool was_down = before && before->status == LinkStatus::taken_down;
    if (after.status == LinkStatus::taken_down) {
      if (!was_down || before->takedown != after.takedown) note_takedown(connection, after, now);
      continue;
    }
    if (was_down) note_restore(connection, after, now);
    if (was_down || after.warning.has_value() != (before && before->warning)) note_warning(connection, after, now);
  }
}

void add_report(Connection& connection, LinkId link, const AbuseReport& report) {
  connection.lock(fmt::format("link {}", link));
  const std::optional<std::int64_t> place = connection.query_integer(
      "INSERT INTO moderation_cases AS known (link_id, state, since, reports) VALUES ($1, 'open', $2, 1) "
      "ON CONFLICT (link_id) DO UPDATE SET reports = known.reports + 1 RETURNING reports",
      {link, report.at});
  if (place > kReportsKept) return;
  connection.execute("INSERT INTO abuse_reports (link_id, place, made_at, threat, comment) VALUES ($1, $2, $3, $4, $5)",
                     {link, place, report.at, to_string(report.threat), report.comment});
}

void close_case(Connection& connection, LinkId link) {
  connection.execute("DELETE FROM moderation_cases WHERE link_id = $1", {link});
  connection.execute("DELETE FROM abuse_reports WHERE link_id = $1", {link});
}

void erase(Connection& connection, LinkId link) {
  close_case(connection, link);
  connection.execute("DELETE FROM overruled_verdicts WHERE link_id = $1", {link});
}

void overrule(Connection& connection, const Link& link, VerdictSource source) {
  if (source == VerdictSource::operator_) return;
  connection.execute(
      "INSERT INTO overruled_verdicts (link_id, source, destinations_hash) VALUES ($1, $2, $3) "
      "ON CONFLICT (link_id, source) DO UPDATE SET destinations_hash = $3",
      {link.id, to_string(source), Blob{hash_destinations(link)}});
}

bool may_flag(Connection& connection, const Link& link, VerdictSource source) {
  if (link.warning && link.warning->source == VerdictSource::operator_) return false;
  return !connection.query_integer(
      "SELECT 1 FROM overruled_verdicts WHERE link_id = $1 AND source = $2 AND destinations_hash = $3",
      {link.id, to_string(source), Blob{hash_destinations(link)}});
}

std::int64_t count_takedowns(Connection& connection, std::string_view domain) {
  return connection
      .query_integer("SELECT COUNT(*) FROM (SELECT 1 FROM takedown_domains WHERE name = $1 LIMIT $2) AS found",
                     {domain, kMostTakedownsCounted})
      .value_or(0);
}

}  // namespace curto::moderation_store
