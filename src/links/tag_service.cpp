#include "links/tag_service.hpp"

#include "store/link_search.hpp"

namespace curto {
namespace {

constexpr std::size_t kLinksInAStep = 250;
// Shorter than proxies wait for an answer.
constexpr auto kLongestCall = std::chrono::seconds(10);

}  // namespace

Result<std::vector<link_count_store::TagCount>> TagService::list(const Principal& principal, std::string_view after,
                                                                 std::size_t limit) {
  return primary_.fetch(
      [&](Connection& connection) { return link_count_store::tags(connection, principal.workspace, after, limit); });
}

Result<TagService::Progress> TagService::rename(const Principal& principal, const std::string& tag,
                                                const std::optional<std::string>& new_name) {
  const Result<std::vector<std::string>> checked = new_name ? parse_tags({*new_name}) : std::vector<std::string>{""};
  if (!checked) return invalid("name", checked.error().message);
  const std::string& new_tag = checked->front();

  Progress progress;
  for (const Time end = clock_.now() + kLongestCall; !progress.done && clock_.now() < end;) {
    const auto names = primary_.fetch([&](Connection& connection) {
      return link_search::tagged_names(connection, principal.workspace, tag, kLinksInAStep);
    });
    if (!names) return names.error();
    if (names->empty() && progress.links == 0) return not_found("No link has that tag.");
    progress.done = names->size() < kLinksInAStep || new_tag == tag;
    if (new_tag == tag) break;
    for (const Result<Link>& link : editor_.replace_tag(principal, *names, tag, new_tag)) {
      if (!link) return link.error();
      if (!link->deleted_at) ++progress.links;
    }
  }
  return progress;
}

}  // namespace curto
