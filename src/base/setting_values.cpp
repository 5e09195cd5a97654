#include "base/setting_values.hpp"

#include <array>
#include <span>

#include "base/text.hpp"

namespace curto::setting_values {
namespace {

struct Unit {
  std::string_view names;
  std::int64_t scale;
};

std::optional<std::int64_t> quantity(std::string_view text, std::span<const Unit> units) {
  const std::size_t digits = std::min(text.size(), text.find_first_not_of("0123456789"));
  const auto count = parse_integer(text.substr(0, digits));
  const std::string name = to_lower(trim(text.substr(digits)));
  for (const Unit& unit : units) {
    const std::vector<std::string_view> names = split_list(unit.names, ' ');
    const bool named = name.empty() ? unit.scale == 1 : std::ranges::find(names, name) != names.end();
    if (count && named && *count <= (std::int64_t{1} << 45U) / unit.scale) return *count * unit.scale;
  }
  return std::nullopt;
}

}  // namespace

std::optional<unsigned> number(std::string_view text, unsigned least, unsigned most) {
  const auto value = parse_integer<unsigned>(text);
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

std::optional<bool> boolean(std::string_view text) {
  return parse_name<bool>(std::to_array<std::string_view>({"false", "true"}), to_lower(text));
}

std::optional<std::size_t> size(std::string_view text) {
  constexpr std::int64_t kMegabyte = 1 << 20;
  constexpr auto kUnits =
      std::to_array<Unit>({{"b", 1}, {"k kb kib", 1024}, {"m mb mib", kMegabyte}, {"g gb gib", 1024 * kMegabyte}});
  const auto bytes = quantity(text, kUnits);
  return bytes && *bytes >= kMegabyte ? std::optional<std::size_t>(*bytes) : std::nullopt;
}

std::optional<Duration> duration(std::string_view text, bool may_be_zero) {
  constexpr std::int64_t kHour = 3'600'000;
  constexpr auto kUnits =
      std::to_array<Unit>({{"h hour hours", kHour}, {"d day days", 24 * kHour}, {"y year years", 366 * (24 * kHour)}});
  const auto millis = text == "0" ? 0 : quantity(text, kUnits);
  return millis && (*millis > 0 || may_be_zero) ? std::optional(Duration(*millis)) : std::nullopt;
}

std::optional<Endpoint> endpoint(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto address = IpAddress::parse(host == "localhost" ? "127.0.0.1" : host);
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  return address && port && (bracketed || address->is_v4()) ? std::optional(Endpoint{*address, *port}) : std::nullopt;
}

std::optional<Roles> roles(std::string_view text) {
  const std::vector<std::string> names = list(text, ',');
  const auto count = [&](std::string_view name) { return std::ranges::count(names, name); };
  if (names.empty() || count("redirect") + count("api") + count("worker") != std::ssize(names)) return std::nullopt;
  return Roles{.redirect = count("redirect") > 0, .api = count("api") > 0, .worker = count("worker") > 0};
}

std::optional<std::vector<IpRange>> ranges(std::string_view text) {
  std::vector<IpRange> found;
  for (std::string part : list(text, ',')) {
    if (part == "none") continue;
    if (part == "loopback") part = "127.0.0.0/8 ::1";
    if (part == "private") part = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7";
    for (const std::string_view one : split_list(part, ' ')) {
      const std::optional<IpRange> range = IpRange::parse(one);
      if (!range) return std::nullopt;
      found.push_back(*range);
    }
  }
  return found;
}

std::optional<log::Level> log_level(std::string_view text) {
  return parse_name<log::Level>(std::to_array<std::string_view>({"debug", "info", "warning", "error"}), text);
}

std::vector<std::string> list(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const std::string_view line : split_list(text, '\n')) {
    for (const std::string_view part : split_list(line, separator)) parts.emplace_back(part);
  }
  return parts;
}

}  // namespace curto::setting_values
