#include "backends/redis/redis_url.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::uint16_t kRedisPort = 6379;
constexpr std::uint16_t kSentinelPort = 26379;

std::optional<RedisHost> parse_host(std::string_view text, std::uint16_t default_port) {
  RedisHost host{.port = default_port};
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    host.port = parse_integer<std::uint16_t>(text.substr(colon + 1)).value_or(0);
    text = text.substr(0, colon);
  }
  host.name = text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  if (host.name.empty() || host.port == 0) return {};
  return host;
}

std::optional<RedisUrl> parse(std::string_view text) {
  const std::string_view scheme = take_until(text, ':');
  const bool sentinel = scheme == "redis+sentinel";
  if ((scheme != "redis" && scheme != "rediss" && !sentinel) || !text.starts_with("//")) return {};
  text.remove_prefix(2);

  RedisUrl url{.tls = scheme == "rediss"};
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    std::string_view credentials = text.substr(0, at);
    text.remove_prefix(at + 1);
    // A lone word is the password, as redis-cli reads it.
    if (credentials.find(':') != std::string_view::npos) url.user = percent_decode(take_until(credentials, ':'));
    url.password = percent_decode(credentials);
  }
  for (const std::string_view part : split_list(take_until(text, '/'), ',')) {
    std::optional<RedisHost> host = parse_host(part, sentinel ? kSentinelPort : kRedisPort);
    if (!host) return {};
    url.hosts.push_back(std::move(*host));
  }
  if (sentinel) url.master = percent_decode(take_until(text, '/'));
  const std::optional<unsigned> database = text.empty() ? 0U : parse_integer<unsigned>(text);
  if (!database || url.hosts.empty() || (sentinel ? url.master.empty() : url.hosts.size() > 1)) return {};
  url.database = *database;
  return url;
}

}  // namespace

Result<RedisUrl> parse_redis_url(std::string_view text, const std::string& setting) {
  if (std::optional<RedisUrl> url = parse(text)) return std::move(*url);
  return invalid(setting, fmt::format("`{}` is not a Redis URL. Write redis://[[user]:password@]host[:port][/db], or "
                                      "redis+sentinel://[[user]:password@]host:port,host:port/master[/db].",
                                      setting));
}

}  // namespace curto
