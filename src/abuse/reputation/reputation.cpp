#include "abuse/reputation/reputation.hpp"

#include <algorithm>

#include "base/metrics.hpp"
#include "model/domain.hpp"
#include "model/registrable_domain.hpp"
#include "store/account_store.hpp"
#include "store/link_check_store.hpp"
#include "store/moderation_store.hpp"

namespace curto {
namespace {

constexpr Duration kWaitBeforeTheAnswer = std::chrono::seconds(2);

// The takedowns of links to a domain from which a new one is flagged. One or two say little of a large site.
constexpr std::int64_t takedowns_to_flag(Standing standing) { return standing == Standing::stranger ? 3 : 10; }

// Google's terms ask for the hedge, the attribution and the link.
Error refusal(const Warning& warning, std::string field) {
  metrics::add(metrics::LabelledCounter::destinations_refused, to_string(warning.source));
  std::string threat(warning.threat == Threat::other ? "abuse" : to_string(warning.threat));
  std::ranges::replace(threat, '_', ' ');
  const std::string_view advisory = warning.source == VerdictSource::web_risk
                                        ? "https://cloud.google.com/web-risk/docs/advisory"
                                        : "https://developers.google.com/safe-browsing/v4/advisory";
  return invalid(std::move(field), fmt::format("A destination is suspected of {}, though that may be a mistake. "
                                               "Advisory provided by Google: {}",
                                               threat, advisory));
}

}  // namespace

Reputation::Reputation(const Settings& settings, Database& primary, const Clock& clock)
    : lists(primary, clock),
      feeds(settings, clock),
      primary_(primary),
      clock_(clock),
      new_account_age_(settings.new_account_age),
      public_workspace_(settings.public_workspace),
      protected_names_(settings.protected_names),
      standings_(clock),
      takedowns_(clock),
      free_waits_(static_cast<int>(settings.database_connections / 2)) {
  if (!settings.safe_browsing_key.empty()) {
    providers_.push_back(make_safe_browsing(settings.safe_browsing_url, settings.safe_browsing_key, clock));
  }
  if (!settings.web_risk_key.empty()) {
    providers_.push_back(make_web_risk(settings.web_risk_url, settings.web_risk_key, clock));
  }
}

Result<LocalLists> Reputation::local_lists() {
  const Status read = feeds.wait();
  return read ? LocalLists::open(lists, feeds) : read.error();
}

Status Reputation::check_lists(std::string_view destination, const std::string& field) {
  const Result<LocalLists> local = local_lists();
  if (!local) return local.error();
  const Listing listing = local->look_up(destination);
  if (!listing.is_refused()) return {};
  metrics::add(metrics::LabelledCounter::destinations_refused, listing.match ? "deny_list" : "blocklist");
  return invalid(field, fmt::format("{} is blocked: it is on {}.", field,
                                    listing.match ? "this service's deny list" : "a blocklist of harmful sites"));
}

Status Reputation::check_landing(const Principal& principal, std::string_view destination, const std::string& field) {
  if (Status unlisted = check_lists(destination, field); !unlisted) return unlisted;
  const Result<Standing> standing = standing_of(principal);
  const Result<LocalLists> local = standing ? local_lists() : standing.error();
  if (!local) return local.error();
  const Destinations destinations{destination};
  const std::optional<Advice> said = ask_briefly(*local, {&destinations, 1}).front();
  if (said && said->warning) return refusal(*said->warning, field);
  const Result<std::optional<Warning>> suspicion = suspect(*local, *standing, destinations);
  if (!suspicion) return suspicion.error();
  if (!suspicion->has_value()) return {};
  return invalid(field,
                 field + " looks as if it could be harmful. An operator can set it, or put it on the allow list.");
}

Result<Standing> Reputation::standing_of(const Principal& principal) {
  if (principal.is_anonymous) return Standing::stranger;
  if (principal.is_operator()) return Standing::vouched;
  return standings_.get(principal.workspace, [&] {
    return primary_.fetch([&](Connection& connection) {
      return standing_in(account_store::find_workspace(connection, principal.workspace), clock_.now());
    });
  });
}

Result<Standing> Reputation::standing_of(const Link& link) {
  return primary_.fetch([&](Connection& connection) {
    const std::optional<Workspace> workspace = account_store::find_workspace(connection, link.workspace);
    const bool is_public = workspace && workspace->handle == public_workspace_;
    return is_public && !link.creator_user && !link.creator_key ? Standing::stranger
                                                                : standing_in(workspace, link.created_at);
  });
}

Standing Reputation::standing_in(const std::optional<Workspace>& workspace, Time time) const {
  if (workspace && !workspace->handle.empty()) return Standing::vouched;
  return workspace && workspace->created_at + new_account_age_ <= time ? Standing::established : Standing::stranger;
}

std::vector<Result<std::optional<Warning>>> Reputation::screen(Standing standing, std::span<const Destinations> links) {
  const Result<LocalLists> local = local_lists();
  if (!local) return {links.size(), local.error()};
  std::vector<std::optional<Advice>> advice(links.size());
  if (standing == Standing::stranger) advice = ask_briefly(*local, links);
  std::vector<Result<std::optional<Warning>>> outcomes;
  for (const Destinations& destinations : links) {
    const std::optional<Advice>& said = advice[outcomes.size()];
    outcomes.push_back(said && said->warning ? refusal(*said->warning, "long_url")
                                             : suspect(*local, standing, destinations));
  }
  return outcomes;
}

Result<std::optional<Warning>> Reputation::suspect(const LocalLists& local, Standing standing,
                                                   const Destinations& destinations) {
  for (const std::string_view destination : destinations) {
    const std::optional<CanonicalUrl> url = standing == Standing::vouched ? std::nullopt : canonical_url(destination);
    if (!url || local.look_up(destination).is_allowed()) continue;
    const std::string domain = registrable_domain(url->host).substr(0, kMaxDomainNameBytes);
    const Result<std::int64_t> takedowns = takedowns_.get(domain, [&] {
      return primary_.fetch(
          [&](Connection& connection) { return moderation_store::count_takedowns(connection, domain); });
    });
    if (!takedowns) return takedowns.error();
    if (*takedowns >= takedowns_to_flag(standing)) {
      return {Warning{VerdictSource::history, Threat::other, fmt::format("Links to {} have been taken down.", domain)}};
    }
    if (standing != Standing::stranger) continue;
    // Only now, since most installs never see a stranger, and it loads Unicode's tables.
    std::call_once(making_signs_, [this] { signs_.emplace(protected_names_); });
    if (std::optional<std::string> sign = signs_->find(*url)) {
      return {Warning{VerdictSource::signs, Threat::other, std::move(*sign)}};
    }
  }
  return {std::nullopt};
}

std::vector<std::optional<Advice>> Reputation::ask(const LocalLists& local, std::span<const Destinations> links,
                                                   Duration timeout) {
  std::vector<std::string_view> urls;
  std::vector<std::size_t> owners;
  for (std::size_t link = 0; link < links.size(); ++link) {
    std::ranges::copy_if(links[link], std::back_inserter(urls),
                         [&local](std::string_view url) { return !url.empty() && !local.look_up(url).is_allowed(); });
    owners.resize(urls.size(), link);
  }
  std::vector<std::optional<Advice>> advice(links.size(), Advice{});
  for (const std::unique_ptr<Provider>& provider : providers_) {
    const std::vector<std::optional<Advice>> answers = provider->ask(urls, timeout);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      std::optional<Advice>& sum = advice[owners[i]];
      if (!(sum && sum->warning) && (!answers[i] || answers[i]->warning)) sum = answers[i];
    }
  }
  return advice;
}

std::vector<std::optional<Advice>> Reputation::ask_briefly(const LocalLists& local,
                                                           std::span<const Destinations> links) {
  std::vector<std::optional<Advice>> advice(links.size());
  if (providers_.empty()) return advice;
  if (free_waits_-- > 0) advice = ask(local, links, kWaitBeforeTheAnswer);
  ++free_waits_;
  return advice;
}

void Reputation::note(Connection& connection, std::span<const LinkEvent> events, Time now) const {
  for (const LinkEvent& event : events) {
    const Link& after = event.after;
    if (after.warning && !(event.before && event.before->warning) &&
        after.warning->source != VerdictSource::operator_) {
      metrics::add(metrics::Counter::links_flagged);
    }
    if (!event.before) {
      check_later(connection, after.id, now);
      continue;
    }
    const Link& before = *event.before;
    const bool moved = destinations_of(before.settings) != destinations_of(after.settings);
    // Rescans pass over links that lead nowhere, and providers are not asked about those that a list stops.
    const bool revived = before.status_at(now) != LinkStatus::active && after.status_at(now) == LinkStatus::active;
    const bool unlisted = before.warning && before.warning->blocks() && !after.warning;
    if (revived || (moved && before.warning)) {
      link_check_store::enqueue(connection, after.id, now);
    } else if (moved || unlisted) {
      check_later(connection, after.id, now);
    }
  }
}

void Reputation::check_later(Connection& connection, LinkId link, Time now) const {
  if (!providers_.empty()) link_check_store::enqueue(connection, link, now);
}

}  // namespace curto
