#include "api/peers/selection.hpp"

#include <algorithm>
#include <random>

#include "base/crypto.hpp"
#include "store/link_numbers.hpp"

namespace curto::api::peers {
namespace {

using link_search::Direction;
using link_search::Place;

constexpr std::int64_t kMostRead = 100'000;
constexpr std::int64_t kMostGiven = 5000;
constexpr std::int64_t kLinksInARead = 1000;
// So few of a common word are found among the next links, where the search index would give all that have it.
constexpr std::int64_t kLinksInASearch = 200;
// A workspace of up to so many links has all its matches counted, and a larger one so many past the page.
constexpr std::int64_t kMostCounted = 10'000;
constexpr std::int64_t kCountedAhead = 50;
constexpr std::size_t kSortKeyBytes = 200;

Error too_many_read() {
  return invalid("", "This list would have to read more than the limit of 100,000 links. Narrow it, or use /v1/links.");
}

Error too_many_given() { return invalid("", "The page would have more than the limit of 5,000 links."); }

// Of a link that passes, what is held until the page is known.
struct Match {
  std::int64_t clicks = 0;
  std::string key;
  Place place;
};

class Selector {
 public:
  Selector(const PeerServices& services, const Principal& principal, const Selection& selection)
      : services_(services), principal_(principal), selection_(selection), request_(selection.list) {}

  Result<Selected> run() {
    if (const Status planned = services_.primary.read([&](Connection& connection) { plan(connection); }); !planned)
      return planned.error();
    const std::int64_t count = std::min(selection_.count, total_.value_or(INT32_MAX) - selection_.offset);
    if (total_ && count <= 0) return Selected{.total = *total_};
    if (total_ && count > kMostGiven) return too_many_given();
    const std::int64_t first = selection_.offset - passed_over_;
    const std::int64_t end = first + std::min(count, kMostGiven + 1);
    if (total_ && (selection_.sort_key ? *total_ : end) > kMostRead) return too_many_read();

    // Each tag has an index, but only by age.
    const bool tag_by_tag = selection_.tags.size() == 1 || (!selection_.tags.empty() && is_by_age());
    for (const std::string& tag : tag_by_tag ? selection_.tags : std::vector<std::string>(1)) {
      if (const Status read = read_list(tag, end + ahead_); !read) return read.error();
    }
    sort_matches();

    std::vector<LinkId> ids;
    for (std::int64_t i = first; i < std::min(end, std::ssize(matches_)); ++i) ids.push_back(matches_[i].place.id);
    if (std::ssize(ids) > kMostGiven) return too_many_given();
    Result<std::vector<Link>> links = services_.core.finder.by_id(principal_, ids);
    if (!links) return links.error();
    return Selected{std::move(*links), total_.value_or(std::ssize(matches_)), total_.has_value() || has_all_};
  }

 private:
  [[nodiscard]] bool is_by_age() const { return request_.order != LinkOrder::clicks; }
  [[nodiscard]] bool is_newest_first() const { return request_.order == LinkOrder::newest; }

  // Finds how many links pass, if a count is kept of them, and where to start reading.
  void plan(Connection& connection) {
    const WorkspaceId workspace = principal_.workspace;
    const Time start = is_newest_first() ? selection_.created_before : selection_.created_from;
    if (is_by_age() && start != Time::min() && start != Time::max()) request_.after = Place{start, 0};

    const bool is_dated = selection_.created_from != Time::min() || selection_.created_before != Time::max();
    if (is_dated || selection_.keep || !request_.search.empty() || request_.domain || selection_.tags.size() > 1) {
      ahead_ = link_numbers::count(connection, workspace, "") <= kMostCounted ? 2 * kMostCounted : kCountedAhead;
      return;
    }
    total_ = link_numbers::count(connection, workspace, selection_.tags.empty() ? "" : selection_.tags.front());
    const bool is_reordered = selection_.sort_key || selection_.fewest_clicks_first;
    if (selection_.offset == 0 || !is_by_age() || is_reordered || !selection_.tags.empty()) return;
    const Direction direction = is_newest_first() ? Direction::newest_first : Direction::oldest_first;
    request_.after = link_numbers::place_of(connection, workspace, direction, selection_.offset - 1);
    if (request_.after) passed_over_ = selection_.offset;
  }

  // Until it has `wanted` matches that no later link can come before.
  Status read_list(const std::string& tag, std::int64_t wanted) {
    ListRequest request = request_;
    request.tag = tag;
    const std::int64_t step = request.search.empty() ? kLinksInARead : kLinksInASearch;
    for (std::int64_t limit = std::min(wanted, step); wanted > 0; limit = step) {
      if (read_ >= kMostRead) return too_many_read();
      request.limit = static_cast<std::size_t>(limit);
      Result<LinkPage> page = services_.core.finder.list(principal_, request);
      if (!page) return page.error();
      const bool has_ended = page->next_cursor.empty() || (is_by_age() && is_past_the_period(page->links.back()));
      read_ += has_ended ? std::ssize(page->links) : limit;
      std::erase_if(page->links, [&](const Link& link) { return !passes(link); });
      const Result<std::int64_t> settled = add_matches(page->links);
      if (!settled) return settled.error();
      if (has_ended) return {};
      wanted -= *settled;
      request.cursor = std::move(page->next_cursor);
    }
    has_all_ = false;
    return {};
  }

  [[nodiscard]] bool is_past_the_period(const Link& link) const {
    return is_newest_first() ? link.created_at < selection_.created_from : link.created_at >= selection_.created_before;
  }

  [[nodiscard]] bool passes(const Link& link) const {
    const std::vector<std::string>& tags = link.settings.tags;
    return link.created_at >= selection_.created_from && link.created_at < selection_.created_before &&
           (selection_.tags.empty() || std::ranges::find_first_of(tags, selection_.tags) != tags.end()) &&
           (!selection_.keep || selection_.keep(link));
  }

  // Says how many of them no later link can come before.
  Result<std::int64_t> add_matches(std::span<const Link> links) {
    const Result<std::vector<std::int64_t>> clicks =
        selection_.fewest_clicks_first ? services_.core.statistics.totals(principal_.workspace, ids_of(links))
                                       : std::vector<std::int64_t>();
    if (!clicks) return clicks.error();
    std::int64_t settled = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
      Match& match = matches_.emplace_back(Match{.place = {links[i].created_at, links[i].id}});
      if (selection_.fewest_clicks_first) match.clicks = links[i].imported_clicks + (*clicks)[i];
      if (selection_.sort_key) match.key = selection_.sort_key(links[i]).substr(0, kSortKeyBytes);
      if (match.clicks == 0 && !selection_.sort_key) ++settled;
    }
    return settled;
  }

  void sort_matches() {
    if (!is_by_age()) return;
    std::ranges::sort(matches_, [&](const Match& a, const Match& b) {
      if (a.clicks != b.clicks) return a.clicks < b.clicks;
      if (a.key != b.key) return (a.key > b.key) == selection_.keys_descend;
      const auto age = std::tie(a.place.created_at, a.place.id) <=> std::tie(b.place.created_at, b.place.id);
      return is_newest_first() ? std::is_gt(age) : std::is_lt(age);
    });
    // A link may have several of the tags.
    const auto repeated = std::ranges::unique(matches_, {}, [](const Match& match) { return match.place.id; });
    matches_.erase(repeated.begin(), repeated.end());
  }

  const PeerServices& services_;
  const Principal& principal_;
  const Selection& selection_;
  ListRequest request_;
  std::optional<std::int64_t> total_;
  // Matches before the start of reading, and to be read past the page.
  std::int64_t passed_over_ = 0;
  std::int64_t ahead_ = 0;
  std::int64_t read_ = 0;
  std::vector<Match> matches_;
  bool has_all_ = true;
};

// Nothing where there is no link.
std::optional<Place> random_place(Connection& connection, WorkspaceId workspace, std::mt19937_64& dice) {
  const std::optional<Place> first = link_numbers::place_of(connection, workspace, Direction::oldest_first, 0);
  const std::optional<Place> last = link_numbers::place_of(connection, workspace, Direction::newest_first, 0);
  if (!first || !last) return std::nullopt;
  const auto between = [&](std::int64_t a, std::int64_t b) {
    return std::uniform_int_distribution(std::min(a, b), std::max(a, b))(dice);
  };
  return Place{from_millis(between(to_millis(first->created_at), to_millis(last->created_at))),
               between(first->id, last->id)};
}

}  // namespace

Result<Selected> select_links(const PeerServices& services, const Principal& principal, const Selection& selection) {
  return Selector(services, principal, selection).run();
}

Result<std::vector<Link>> select_at_random(const PeerServices& services, const Principal& principal,
                                           std::int64_t count) {
  std::mt19937_64 dice(random_number());
  const auto size = static_cast<std::size_t>(std::clamp(count, kLinksInARead, kMostGiven + 1));
  std::vector<Link> links;
  const Status read = services.primary.read([&](Connection& connection) {
    const link_search::Filter filter{.workspace = principal.workspace};
    const std::optional<Place> start = random_place(connection, principal.workspace, dice);
    links = link_search::by_age(connection, filter, Direction::newest_first, start, size);
    if (links.size() < size) links = link_search::by_age(connection, filter, Direction::oldest_first, {}, size);
  });
  if (!read) return read.error();
  std::ranges::shuffle(links, dice);
  links.resize(std::min(links.size(), static_cast<std::size_t>(count)));
  if (std::ssize(links) > kMostGiven) return too_many_given();
  return links;
}

}  // namespace curto::api::peers
