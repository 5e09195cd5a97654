#pragma once

#include <limits>

#include "analytics/reports/group_totals.hpp"
#include "api/json.hpp"
#include "api/peers/parameters.hpp"
#include "api/peers/peer.hpp"

// What the handlers of Shlink's API share. shlink.cpp has their routes.
namespace curto::api::peers::shlink {

// A call whose key and role have been checked.
struct ShlinkCall {
  PeerServices& services;
  Principal principal;
  Parameters query;
  // Null, unless the method has a body.
  json::value body;
  // The code, tag or domain in the path, decoded.
  std::string subject;
};

// Null is a 204, and a string is sent as plain text.
using JsonAnswer = Result<json::value>;

inline json::value wrap(std::string_view name, json::value value) {
  json::object outer;
  outer[name] = std::move(value);
  return outer;
}

inline std::string format_date(Time time) { return format_seconds(time, 'T') + "+00:00"; }

inline json::object visits_summary(std::int64_t people, std::int64_t bots) {
  return {{"total", people + bots}, {"nonBots", people}, {"bots", bots}};
}

struct Paging {
  std::int64_t page = 1;
  // -1 for all.
  std::int64_t size = -1;

  static Result<Paging> read(const Parameters& query, std::int64_t usual_size);
  [[nodiscard]] std::int64_t offset() const { return size < 0 ? 0 : (page - 1) * size; }
  [[nodiscard]] std::int64_t count() const { return size < 0 ? std::numeric_limits<std::int32_t>::max() : size; }
  // The page's `data` with its `pagination`. A total that is not exact is a lower bound.
  [[nodiscard]] json::object describe(json::array data, std::int64_t total, bool is_total_exact = true) const;
};

// From startDate up to and including the second of endDate.
Result<Period> read_period(const Parameters& query);
// Nothing for no name, and -1, which no link has, for one that is not known. DEFAULT is the default domain.
std::optional<DomainId> domain_filter(const ShlinkCall& call, std::string_view name);

// The link that the path and the query's `domain` name.
Result<Link> asked_link(const ShlinkCall& call);
Result<Link> edit_asked_link(const ShlinkCall& call, LinkInput input);

JsonAnswer list_links(const ShlinkCall& call);
JsonAnswer add_link(const ShlinkCall& call);
JsonAnswer shorten(const ShlinkCall& call);
JsonAnswer get_link(const ShlinkCall& call);
JsonAnswer edit_link(const ShlinkCall& call);
JsonAnswer delete_link(const ShlinkCall& call);

JsonAnswer get_rules(const ShlinkCall& call);
JsonAnswer set_rules(const ShlinkCall& call);

JsonAnswer visits_overview(const ShlinkCall& call);
JsonAnswer link_visits(const ShlinkCall& call);
JsonAnswer tag_visits(const ShlinkCall& call);
JsonAnswer domain_visits(const ShlinkCall& call);
JsonAnswer all_visits(const ShlinkCall& call);
JsonAnswer orphan_visits(const ShlinkCall& call);

JsonAnswer list_tags(const ShlinkCall& call);
JsonAnswer tag_stats(const ShlinkCall& call);
JsonAnswer rename_tag(const ShlinkCall& call);
JsonAnswer delete_tags(const ShlinkCall& call);
JsonAnswer list_domains(const ShlinkCall& call);
JsonAnswer edit_domain(const ShlinkCall& call);

}  // namespace curto::api::peers::shlink
