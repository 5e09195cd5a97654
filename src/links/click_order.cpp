#include "links/click_order.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace curto {
namespace {

// A filter that leaves fewer links than this has them all ranked at once.
constexpr std::size_t kStep = 1000;
constexpr int kMaxSteps = 10;

struct Ranked {
  RankedPlace rank;
  Link link;
};

auto sort_key(const RankedPlace& rank) {
  return std::tuple(rank.clicks, rank.clicks == 0 ? rank.place.created_at : Time{}, rank.place.id);
}

// Gathers links in the order of clicks.
class Walk {
 public:
  Walk(Database& primary, Statistics& statistics, const link_search::Filter& filter, std::optional<RankedPlace> after)
      : primary_(primary), statistics_(statistics), filter_(filter), at_(after) {}

  // Ranks all links that pass the filter, unless there are too many.
  Status take_all() {
    Result<std::vector<Link>> links = read_by_age(std::nullopt, kStep);
    if (!links) return links.error();
    if (links->size() == kStep) return {};
    Result<std::vector<Ranked>> ranked = rank(std::move(*links));
    if (!ranked) return ranked.error();
    found = std::move(*ranked);
    if (at_) std::erase_if(found, [&](const Ranked& one) { return sort_key(one.rank) >= sort_key(*at_); });
    std::ranges::sort(found, std::greater(), [](const Ranked& one) { return sort_key(one.rank); });
    finished = true;
    return {};
  }

  Status step(std::size_t size) { return at_ && at_->clicks == 0 ? step_unclicked(size) : step_clicked(size); }

  [[nodiscard]] const std::optional<RankedPlace>& at() const { return at_; }

  std::vector<Ranked> found;
  bool finished = false;

 private:
  Status step_clicked(std::size_t size) {
    const auto after = at_ ? std::optional(LinkClicks{at_->place.id, at_->clicks}) : std::nullopt;
    const Result<std::vector<LinkClicks>> top = statistics_.most_clicked(filter_.workspace, after, size);
    if (!top) return top.error();
    std::vector<LinkId> ids;
    std::unordered_map<LinkId, std::int64_t> clicks;
    for (const LinkClicks& row : *top) clicks[ids.emplace_back(row.link)] = row.clicks;
    auto links = primary_.fetch([&](Connection& connection) { return link_search::by_id(connection, filter_, ids); });
    if (!links) return links.error();
    for (Link& link : *links) found.push_back({{clicks[link.id], {link.created_at, link.id}}, std::move(link)});
    at_ =
        top->size() < size ? RankedPlace{0, {Time::max(), 0}} : RankedPlace{top->back().clicks, {{}, top->back().link}};
    return {};
  }

  Status step_unclicked(std::size_t size) {
    Result<std::vector<Link>> links = read_by_age(at_ ? std::optional(at_->place) : std::nullopt, size);
    if (!links) return links.error();
    finished = links->size() < size;
    Result<std::vector<Ranked>> ranked = rank(std::move(*links));
    if (!ranked) return ranked.error();
    for (Ranked& one : *ranked) {
      at_ = {0, one.rank.place};
      if (one.rank.clicks == 0) found.push_back(std::move(one));
    }
    return {};
  }

  Result<std::vector<Link>> read_by_age(std::optional<link_search::Place> after, std::size_t size) {
    return primary_.fetch([&](Connection& connection) {
      return link_search::by_age(connection, filter_, link_search::Direction::newest_first, after, size);
    });
  }

  Result<std::vector<Ranked>> rank(std::vector<Link> links) {
    const Result<std::vector<std::int64_t>> clicks = statistics_.totals(filter_.workspace, ids_of(links));
    if (!clicks) return clicks.error();
    std::vector<Ranked> ranked;
    ranked.reserve(links.size());
    for (Link& link : links)
      ranked.push_back({{(*clicks)[ranked.size()], {link.created_at, link.id}}, std::move(link)});
    return ranked;
  }

  Database& primary_;
  Statistics& statistics_;
  const link_search::Filter& filter_;
  std::optional<RankedPlace> at_;
};

}  // namespace

Result<RankedPage> page_by_clicks(Database& primary, Statistics& statistics, const link_search::Filter& filter,
                                  const std::optional<RankedPlace>& after, std::size_t limit) {
  Walk walk(primary, statistics, filter, after);
  const bool narrow = !filter.tag.empty() || filter.is_narrow_besides_tag();
  Status status = narrow ? walk.take_all() : Status{};
  for (int steps = 0; status && !walk.finished && walk.found.size() <= limit && steps < kMaxSteps; ++steps) {
    status = walk.step(steps < 2 ? limit + 1 : kStep);
  }
  if (!status) return status.error();

  RankedPage page{.end = walk.finished ? std::nullopt : walk.at()};
  if (walk.found.size() > limit) {
    walk.found.resize(limit);
    page.end = walk.found.back().rank;
  }
  for (Ranked& one : walk.found) {
    page.links.push_back(std::move(one.link));
    page.clicks.push_back(one.rank.clicks);
  }
  return page;
}

}  // namespace curto
