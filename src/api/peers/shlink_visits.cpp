#include <unicode/locid.h>

#include <deque>
#include <map>
#include <set>

#include "api/peers/shlink_call.hpp"

namespace curto::api::peers::shlink {
namespace {

constexpr std::int64_t kMostRead = 1'000'000;
// Raw clicks come oldest first, so all from the page on are held.
constexpr std::int64_t kMostHeld = 100'000;
constexpr std::int64_t kMostGiven = 10'000;

struct VisitFilter {
  std::optional<LinkId> link;
  std::optional<DomainId> domain;
  std::string tag;
};

// The short URLs of the links that pass a filter, read as their clicks turn up.
class PassingLinks {
 public:
  PassingLinks(const ShlinkCall& call, const VisitFilter& filter) : call_(call), filter_(filter) {}

  Status learn(std::span<const RawClick> clicks) {
    std::vector<LinkId> ids;
    for (const RawClick& click : clicks) {
      if (asked_.insert(click.link).second) ids.push_back(click.link);
    }
    const Result<std::vector<Link>> links = call_.services.core.finder.by_id(call_.principal, ids);
    if (!links) return links.error();
    for (const Link& link : *links) {
      const bool has_tag = filter_.tag.empty() || std::ranges::count(link.settings.tags, filter_.tag) > 0;
      if (has_tag && filter_.domain.value_or(link.name.domain) == link.name.domain) names_.emplace(link.id, link.name);
    }
    return {};
  }

  [[nodiscard]] bool has(LinkId link) const { return names_.contains(link); }
  [[nodiscard]] std::size_t size() const { return asked_.size(); }
  [[nodiscard]] std::string short_url(LinkId link) const {
    return call_.services.core.formatter.short_url(names_.at(link));
  }

 private:
  const ShlinkCall& call_;
  const VisitFilter& filter_;
  std::set<LinkId> asked_;
  std::map<LinkId, LinkName> names_;
};

json::value location(const std::string& country) {
  if (country.size() != 2) return nullptr;
  icu::UnicodeString wide;
  std::string name;
  icu::Locale("", country.c_str()).getDisplayCountry(icu::Locale::getEnglish(), wide).toUTF8String(name);
  return json::object{{"countryCode", country}, {"countryName", name},  {"regionName", nullptr}, {"cityName", nullptr},
                      {"latitude", nullptr},    {"longitude", nullptr}, {"timezone", nullptr},   {"isEmpty", false}};
}

json::object describe(const RawClick& click, const PassingLinks& links) {
  // A name in brackets stands for many hosts.
  const std::string& host = click.names[kReferrer];
  return {{"referer", host.empty() || host.starts_with('(') ? "" : "https://" + host + "/"},
          {"date", format_date(click.time)},
          {"userAgent", ""},
          {"visitLocation", location(click.names[kCountry])},
          {"potentialBot", click.bot},
          {"visitedUrl", links.short_url(click.link)},
          {"redirectUrl", nullptr}};
}

Error too_many() {
  return invalid("startDate",
                 "There are too many visits for one list: the limits are 1,000,000 in the period, on 100,000 links, "
                 "and the newest 100,000 in pages of 10,000. Give startDate and endDate.");
}

// Newest first.
JsonAnswer list_visits(const ShlinkCall& call, const VisitFilter& filter) {
  const Result<Paging> paging = Paging::read(call.query, -1);
  if (!paging) return paging.error();
  const Result<Period> period = read_period(call.query);
  if (!period) return period.error();
  Result<RawClicks> source = call.services.core.statistics.raw_clicks({call.principal.workspace, filter.link}, *period);
  if (!source) return source.error();

  const bool only_people = call.query.flag("excludeBots");
  PassingLinks links(call, filter);
  std::deque<RawClick> newest;
  std::int64_t total = 0;
  for (std::int64_t read = 0;;) {
    Result<std::vector<RawClick>> clicks = source->next();
    if (const Status learnt = clicks ? links.learn(*clicks) : clicks.error(); !learnt) return learnt.error();
    if (clicks->empty()) break;
    read += std::ssize(*clicks);
    for (RawClick& click : *clicks) {
      if (!links.has(click.link) || (only_people && click.bot)) continue;
      newest.push_front(std::move(click));
      if (++total > paging->offset() + paging->count()) newest.pop_back();
    }
    const bool holds_too_many = std::max(std::ssize(newest), std::ssize(links)) > kMostHeld;
    if (read > kMostRead || holds_too_many || std::ssize(newest) - paging->offset() > kMostGiven) return too_many();
  }
  json::array data;
  for (std::int64_t i = paging->offset(); i < std::ssize(newest); ++i) data.push_back(describe(newest[i], links));
  return wrap("visits", paging->describe(std::move(data), total));
}

}  // namespace

JsonAnswer visits_overview(const ShlinkCall& call) {
  const Result<Report> report = call.services.core.statistics.report({.scope = {call.principal.workspace}});
  if (!report) return report.error();
  return wrap("visits", json::object{{"nonOrphanVisits", visits_summary(report->totals.clicks, report->totals.bots)},
                                     {"orphanVisits", visits_summary(0, 0)}});
}

JsonAnswer link_visits(const ShlinkCall& call) {
  const Result<Link> link = asked_link(call);
  return link ? list_visits(call, {.link = link->id}) : link.error();
}

JsonAnswer tag_visits(const ShlinkCall& call) {
  const Result<LinkPage> tagged = call.services.core.finder.list(call.principal, {.tag = call.subject, .limit = 1});
  if (!tagged) return tagged.error();
  if (tagged->links.empty()) return not_found("No link has that tag.");
  return list_visits(call, {.domain = domain_filter(call, call.query.text("domain")), .tag = call.subject});
}

JsonAnswer domain_visits(const ShlinkCall& call) {
  if (call.subject != "DEFAULT") {
    if (const auto entry = call.services.domains.get(call.principal, call.subject); !entry) return entry.error();
  }
  return list_visits(call, {.domain = domain_filter(call, call.subject)});
}

JsonAnswer all_visits(const ShlinkCall& call) {
  return list_visits(call, {.domain = domain_filter(call, call.query.text("domain"))});
}

// curto keeps no record of visits that found no link.
JsonAnswer orphan_visits(const ShlinkCall& /*call*/) { return wrap("visits", Paging{}.describe({}, 0)); }

}  // namespace curto::api::peers::shlink
