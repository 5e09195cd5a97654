#include "api/statistics_formats.hpp"

#include <map>

#include "base/csv.hpp"
#include "base/json_values.hpp"

namespace curto::api {
namespace {

constexpr ByDimension<std::string_view> kBreakdownNames{"countries", "devices", "browsers", "systems", "referrers"};

json::object count_json(std::string_view label, std::string_view text, std::int64_t clicks) {
  json::object out(2);
  out[label] = text;
  out["clicks"] = clicks;
  return out;
}

}  // namespace

json::object coverage_json(const Coverage& coverage) {
  json::object out;
  out["from"] = time_or_null(coverage.period.from);
  out["to"] = time_or_null(coverage.period.to);
  out["notes"] = json::array(coverage.notes.begin(), coverage.notes.end());
  return out;
}

json::object totals_json(const Totals& totals) {
  json::object out = coverage_json(totals.coverage);
  out["clicks"] = totals.clicks;
  out["bots"] = totals.bots;
  return out;
}

json::object report_json(const Report& report) {
  json::object out = totals_json(report.totals);
  out["uniques"] = report.uniques;
  out["interval"] = kIntervalNames[static_cast<std::size_t>(report.series.interval)];
  out["tz"] = report.series.zone;
  json::array& series = out["series"].emplace_array();
  for (const auto& [start, clicks, uniques] : report.series.points) {
    json::value& point = series.emplace_back(count_json("start", start, clicks));
    if (uniques) point.get_object()["uniques"] = *uniques;
  }
  for (const Dimension dimension : kDimensions) {
    json::array& rows = out[kBreakdownNames[dimension]].emplace_array();
    for (const auto& [name, clicks] : report.breakdowns[dimension]) rows.push_back(count_json("name", name, clicks));
  }
  return out;
}

json::array variants_json(const Report& report) {
  json::array out;
  for (std::size_t variant = 0; variant < kVariants; ++variant) {
    if (report.variants[variant] > 0) out.push_back({{"variant", variant}, {"clicks", report.variants[variant]}});
  }
  return out;
}

Result<std::string> ClickCsv::operator()() {
  const Result<std::vector<RawClick>> clicks = clicks_.next();
  if (!clicks) return clicks.error();
  // A link that has been deleted keeps an empty one.
  std::map<LinkId, std::string> short_urls;
  std::vector<LinkId> ids;
  for (const RawClick& click : *clicks) {
    if (short_urls.try_emplace(click.link).second) ids.push_back(click.link);
  }
  const Result<std::vector<Link>> links = services_.finder.by_id(principal_, ids);
  if (!links) return links.error();
  for (const Link& link : *links) short_urls[link.id] = services_.formatter.short_url(link.name);

  std::string piece;
  if (!std::exchange(started_, true)) {
    append_csv_row(piece, {"time", "short_url", "bot", "country", "device", "browser", "system", "referrer"});
  }
  for (const auto& [time, link, bot, names] : *clicks) {
    append_csv_row(piece, {format_time(time), short_urls[link], bot ? "true" : "false", names[kCountry], names[kDevice],
                           names[kBrowser], names[kSystem], names[kReferrer]});
  }
  return piece;
}

}  // namespace curto::api
