#include "base/settings/cdn.hpp"

#include <array>

#include "base/setting_rows.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

namespace values = setting_values;
using setting_rows::kRanges;
using setting_rows::list;
using setting_rows::parsed;

constexpr std::size_t kShortestLogToken = 16;

// As at cloudflare.com/ips and api.fastly.com/public-ip-list. docs/cdn.md says of what date.
constexpr std::string_view kCloudflareRanges =
    "103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 108.162.192.0/18 131.0.72.0/22 "
    "141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 173.245.48.0/20 188.114.96.0/20 190.93.240.0/20 197.234.240.0/22 "
    "198.41.128.0/17 2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32 2803:f800::/32 2a06:98c0::/29 "
    "2c0f:f248::/32";
constexpr std::string_view kFastlyRanges =
    "23.235.32.0/20 43.249.72.0/22 90.98.0.0/17 90.98.128.0/18 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 "
    "104.156.80.0/20 140.248.64.0/18 140.248.128.0/17 146.75.0.0/17 151.101.0.0/16 157.52.64.0/18 167.82.0.0/17 "
    "167.82.128.0/20 167.82.160.0/20 167.82.224.0/20 172.111.64.0/18 185.31.16.0/22 199.27.72.0/21 199.232.0.0/16 "
    "2a04:4e40::/32 2a04:4e42::/31 2a04:4e44::/32";

std::optional<CdnProvider> provider(std::string_view text) {
  constexpr auto kNames = std::to_array<std::string_view>({"none", "cloudflare", "fastly", "varnish", "generic"});
  return parse_name<CdnProvider>(kNames, to_lower(text));
}

bool assign_ranges(Settings& settings, std::string_view text) {
  if (!text.empty()) settings.cdn_ranges = values::ranges(text);
  return text.empty() || settings.cdn_ranges.has_value();
}

// It goes into a URL's path.
std::optional<std::string> identifier(std::string_view text) {
  const bool fits = std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c); });
  return fits ? std::optional<std::string>(text) : std::nullopt;
}

// It goes into a header.
std::optional<std::string> token(std::string_view text, std::size_t shortest) {
  const bool fits = std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
  return fits && (text.empty() || text.size() >= shortest) ? std::optional<std::string>(text) : std::nullopt;
}

constexpr auto kCdnRows = std::to_array<Setting>({
    {"cdn.provider", "none", "The cache in front of curto, which is then told to keep redirects.",
     "none, cloudflare, fastly, varnish or generic", parsed<&Settings::cdn, provider>},
    {"cdn.seconds", "60", "How long the CDN keeps a redirect.", "a number from 1 to 86400",
     parsed<&Settings::cdn_seconds, values::number, 1, kMostCdnSeconds>},
    {"cdn.stale_seconds", "3600", "How much longer Cloudflare or Fastly may serve it while curto is down.",
     "a number from 0 to 86400", parsed<&Settings::cdn_stale_seconds, values::number, 0, kMostCdnSeconds>},
    {"cdn.ranges", "", "The CDN's addresses, which join trusted_proxies. By default, those of Cloudflare or Fastly.",
     kRanges, assign_ranges},
    {"cdn.id", "", "Cloudflare's zone ID, or Fastly's service ID.", "letters and digits",
     parsed<&Settings::cdn_id, identifier>},
    {"cdn.token", "", "The API token with which Cloudflare or Fastly is purged.", "printable ASCII, without spaces",
     parsed<&Settings::cdn_token, token, 1>, true},
    {"cdn.purge_urls", "", "Where each Varnish takes purges, separated by commas; or another address for a CDN's API.",
     "", list<&Settings::cdn_purge_urls, ','>},
    {"cdn.purges_per_minute", "0", "The most purge calls a minute. With 0, what suits the provider's smallest plan.",
     "a number from 0 to 60000", parsed<&Settings::cdn_purges_per_minute, values::number, 0, 60'000>},
    {"cdn.log_token", "", "The secret with which the CDN sends its logs. Without one, its clicks are not counted.",
     "at least 16 characters of printable ASCII, without spaces",
     parsed<&Settings::cdn_log_token, token, kShortestLogToken>, true},
});

}  // namespace

std::span<const Setting> cdn_setting_rows() { return kCdnRows; }

Status finish_cdn_settings(Settings& settings) {
  const CdnProvider cdn = settings.cdn;
  const bool purge_is_set = !settings.cdn_token.empty() || !settings.cdn_purge_urls.empty();
  if (purge_is_set && (cdn == CdnProvider::none || cdn == CdnProvider::generic)) {
    return invalid("cdn.provider", "cdn.token and cdn.purge_urls need cdn.provider: cloudflare, fastly or varnish.");
  }
  if (cdn == CdnProvider::none) return {};
  const std::string_view own = cdn == CdnProvider::cloudflare ? kCloudflareRanges
                               : cdn == CdnProvider::fastly   ? kFastlyRanges
                                                              : "none";
  const std::vector<IpRange> ranges = settings.cdn_ranges.value_or(values::ranges(own).value());
  settings.trusted_proxies.insert(settings.trusted_proxies.end(), ranges.begin(), ranges.end());
  return {};
}

}  // namespace curto
