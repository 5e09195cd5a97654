#include "links/link_finder.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "links/click_order.hpp"
#include "links/no_such_link.hpp"
#include "store/link_store.hpp"
#include "store/link_upkeep.hpp"

namespace curto {
namespace {

constexpr std::size_t kMaxSearchCharacters = 2000;
constexpr std::size_t kMaxSearchWords = 32;

struct Cursor {
  std::int64_t order;
  std::int64_t clicks;
  std::int64_t created_at;
  LinkId id;
};

std::string to_cursor(LinkOrder order, const RankedPlace& end) {
  std::string bytes;
  append_bytes(bytes,
               Cursor{static_cast<std::int64_t>(order), end.clicks, to_millis(end.place.created_at), end.place.id});
  return to_base64(bytes);
}

Result<std::optional<RankedPlace>> parse_cursor(std::string_view text, LinkOrder order) {
  if (text.empty()) return std::optional<RankedPlace>{};
  const std::string decoded = from_base64(text).value_or("");
  std::string_view bytes = decoded;
  Cursor cursor{};
  if (!take_bytes(bytes, cursor) || !bytes.empty() || cursor.order != static_cast<std::int64_t>(order)) {
    return invalid("cursor", "cursor must be the next_cursor of a page with the same sort.");
  }
  return std::optional(RankedPlace{cursor.clicks, {from_millis(cursor.created_at), cursor.id}});
}

Result<std::vector<std::string>> parse_words(std::string_view search) {
  const Result<std::string> line = parse_line(search, "q", kMaxSearchCharacters);
  if (!line) return line.error();
  std::string lower = to_lower_unicode(*line);
  // Greek has another sigma for the end of a word, and a word of the search may end where the text's does not.
  for (std::size_t at = 0; (at = lower.find("ς", at)) != std::string::npos;) lower.replace(at, 2, "σ");
  const std::vector<std::string_view> words = split_list(lower, ' ');
  if (words.size() <= kMaxSearchWords) return std::vector<std::string>(words.begin(), words.end());
  return invalid("q", fmt::format("q has more than the limit of {} words.", kMaxSearchWords));
}

Result<RankedPage> page_by_age(Database& primary, const link_search::Filter& filter, LinkOrder order,
                               const std::optional<RankedPlace>& after, std::size_t limit) {
  using link_search::Direction;
  const Direction direction = order == LinkOrder::newest ? Direction::newest_first : Direction::oldest_first;
  return primary.fetch([&](Connection& connection) {
    const auto start = after ? std::optional(after->place) : std::nullopt;
    RankedPage page{link_search::by_age(connection, filter, direction, start, limit + 1)};
    if (page.links.size() > limit) {
      page.links.pop_back();
      page.end = {0, {page.links.back().created_at, page.links.back().id}};
    }
    return page;
  });
}

}  // namespace

Result<Link> LinkFinder::get(const Principal& principal, const LinkName& name) {
  auto found = primary_.fetch([&](Connection& connection) { return link_store::find(connection, name); });
  if (!found) return found.error();
  std::optional<Link>& link = *found;
  if (!link || link->workspace != principal.workspace || link->deleted_at) return no_such_link();
  return std::move(*link);
}

Result<std::vector<Link>> LinkFinder::by_id(const Principal& principal, std::span<const LinkId> ids) {
  return primary_.fetch(
      [&](Connection& connection) { return link_search::by_id(connection, {.workspace = principal.workspace}, ids); });
}

Result<std::vector<LinkId>> LinkFinder::tagged(const Principal& principal, std::string_view tag) {
  return primary_.fetch(
      [&](Connection& connection) { return link_search::tagged(connection, principal.workspace, tag); });
}

Result<LinkPage> LinkFinder::list(const Principal& principal, const ListRequest& request) {
  auto after = parse_cursor(request.cursor, request.order);
  if (!after) return after.error();
  if (!*after && request.after) *after = RankedPlace{0, *request.after};
  auto words = parse_words(request.search);
  if (!words) return words.error();
  if (request.mine && !principal.user) return invalid("mine", "mine needs a login, or a key that a user made.");
  const link_search::Filter filter{principal.workspace, std::move(*words), request.tag,
                                   request.status,      clock_.now(),      request.mine ? principal.user : std::nullopt,
                                   request.domain};
  // The index of statuses must not wait for the housekeeper.
  if (filter.status == LinkStatus::expired || filter.status == LinkStatus::active) {
    std::ignore = link_upkeep::mark_expired(primary_, filter.now);
  }

  Result<RankedPage> page = request.order == LinkOrder::clicks
                                ? page_by_clicks(primary_, statistics_, filter, *after, request.limit)
                                : page_by_age(primary_, filter, request.order, *after, request.limit);
  if (!page) return page.error();
  const std::optional<RankedPlace>& end = page->end;
  return LinkPage{std::move(page->links), end ? to_cursor(request.order, *end) : "", std::move(page->clicks)};
}

Result<LinkHistory> LinkFinder::history(const Principal& principal, const LinkName& name) {
  const Result<Link> link = get(principal, name);
  if (!link) return link.error();
  return primary_.fetch([&](Connection& connection) {
    return LinkHistory{link_store::names(connection, *link), past_destinations(connection, *link)};
  });
}

}  // namespace curto
