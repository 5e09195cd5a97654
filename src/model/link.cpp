#include "model/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

constexpr std::array<std::string_view, 5> kStatusNames{"active", "disabled", "expired", "taken_down", "deleted"};
constexpr std::size_t kMaxTitleCharacters = 1024;
constexpr std::size_t kMaxTagCharacters = 100;
constexpr std::size_t kMaxTags = 50;

}  // namespace

std::string_view to_string(LinkStatus status) { return kStatusNames.at(static_cast<std::size_t>(status)); }

std::optional<LinkStatus> parse_link_status(std::string_view text) {
  return parse_name<LinkStatus>(kStatusNames, text);
}

LinkStatus Link::status_at(Time now) const {
  if (deleted_at) return LinkStatus::deleted;
  const bool past_expiry = settings.expires_at && *settings.expires_at <= now;
  return status == LinkStatus::active && past_expiry ? LinkStatus::expired : status;
}

std::string fingerprint(const LinkSettings& settings, std::string_view context) {
  std::vector<std::string_view> tags(settings.tags.begin(), settings.tags.end());
  std::ranges::sort(tags);
  // No part can hold a line break or a tab.
  return sha256(fmt::format("{}\n{}\n{}\n{}\n{}\n{:d}\n{}", settings.destination, settings.title, fmt::join(tags, "\t"),
                            settings.expires_at ? to_millis(*settings.expires_at) : 0, settings.redirect_type,
                            settings.forward_query, context));
}

Result<std::string> parse_title(std::string_view text) { return parse_line(text, "title", kMaxTitleCharacters); }

Result<std::vector<std::string>> parse_tags(const std::vector<std::string>& texts) {
  if (texts.size() > kMaxTags) return invalid("tags", fmt::format("A link can have at most {} tags.", kMaxTags));
  std::vector<std::string> tags;
  for (const std::string& text : texts) {
    Result<std::string> tag = parse_line(text, "tags", kMaxTagCharacters);
    if (!tag) return tag.error();
    if (tag->empty()) return invalid("tags", "A tag cannot be empty.");
    if (std::ranges::find(tags, *tag) == tags.end()) tags.push_back(std::move(*tag));
  }
  return tags;
}

Result<int> parse_redirect_type(std::int64_t number) {
  if (number == 301 || number == 302 || number == 307 || number == 308) return static_cast<int>(number);
  return invalid("redirect_type", "redirect_type must be 301, 302, 307 or 308.");
}

}  // namespace curto
