#include "api/peers/parameters.hpp"

#include <fmt/core.h>

#include <ranges>

#include "base/text.hpp"

namespace curto::api::peers {
namespace {

// RFC 2046's limit.
constexpr std::size_t kMaxBoundaryBytes = 70;
constexpr std::int64_t kMaxInteger = 1'000'000'000;

// From a header such as `form-data; name="url"`.
std::string_view attribute(std::string_view header, std::string_view name) {
  for (std::string_view value : split_list(header, ';')) {
    if (!equals_ignoring_case(take_until(value, '='), name)) continue;
    const bool quoted = value.size() >= 2 && value.starts_with('"') && value.ends_with('"');
    return quoted ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

std::string_view part_name(std::string_view head) {
  for (std::string_view line : split_list(head, '\n')) {
    if (equals_ignoring_case(take_until(line, ':'), "content-disposition")) return attribute(line, "name");
  }
  return {};
}

}  // namespace

Result<Parameters> Parameters::parse(std::string_view query, std::string_view content_type, std::string_view body) {
  Parameters parameters;
  parameters.add_encoded(query);
  if (!to_lower(content_type).starts_with("multipart/form-data")) {
    parameters.add_encoded(body);
  } else if (const Status added = parameters.add_multipart(content_type, body); !added) {
    return added.error();
  }
  std::erase_if(parameters.pairs_, [](const auto& pair) { return pair.second.empty(); });
  for (const auto& [name, value] : parameters.pairs_) {
    if (!is_utf8(value) || value.find('\0') != std::string::npos) {
      return invalid("", "A parameter is not valid UTF-8, or holds a zero byte.");
    }
  }
  return parameters;
}

void Parameters::add_encoded(std::string_view pairs) {
  for (std::string_view pair : split_list(pairs, '&')) {
    std::string name = form_decode(take_until(pair, '='));
    pairs_.emplace_back(std::move(name), form_decode(pair));
  }
}

Status Parameters::add_multipart(std::string_view content_type, std::string_view body) {
  const Error broken{.kind = ErrorKind::malformed, .message = "The multipart body is malformed or cut short."};
  const std::string_view boundary = attribute(content_type, "boundary");
  if (boundary.empty() || boundary.size() > kMaxBoundaryBytes) return broken;
  const std::string delimiter = fmt::format("\r\n--{}", boundary);
  // The first needs no line break before it.
  const std::size_t first = body.find(std::string_view(delimiter).substr(2));
  if (first == std::string_view::npos) return broken;
  for (body.remove_prefix(first + delimiter.size() - 2); !body.starts_with("--");) {
    const std::string_view part = body.substr(0, body.find(delimiter));
    const std::size_t gap = part.find("\r\n\r\n");
    if (part.size() == body.size() || gap == std::string_view::npos) return broken;
    pairs_.emplace_back(part_name(part.substr(0, gap)), part.substr(gap + 4));
    body.remove_prefix(part.size() + delimiter.size());
  }
  return {};
}

std::string_view Parameters::text(std::string_view name) const {
  for (const auto& [key, value] : std::views::reverse(pairs_)) {
    if (key == name) return value;
  }
  return {};
}

std::vector<std::string> Parameters::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : pairs_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

bool Parameters::flag(std::string_view name) const {
  const std::string_view value = text(name);
  return !value.empty() && value != "false" && value != "0";
}

Result<std::int64_t> Parameters::integer(std::string_view name, std::int64_t fallback, std::int64_t least) const {
  const std::optional<std::int64_t> number = text(name).empty() ? fallback : parse_integer(text(name));
  if (number && *number >= least && *number <= kMaxInteger) return *number;
  return invalid(std::string(name), fmt::format("{} must be a whole number from {} to {}.", name, least, kMaxInteger));
}

Result<std::optional<Time>> Parameters::time(std::string_view name) const {
  if (text(name).empty()) return std::optional<Time>();
  const Result<Time> parsed = parse_time(text(name), name);
  return parsed ? Result<std::optional<Time>>(*parsed) : parsed.error();
}

}  // namespace curto::api::peers
