#include "analytics/reports/ranking.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>

#include "analytics/runs/leaders.hpp"
#include "analytics/runs/run_scan.hpp"
#include "analytics/runs/tally.hpp"

namespace curto {
namespace {

bool ranks_before(const LinkClicks& a, const LinkClicks& b) {
  return std::pair(a.clicks, a.link) > std::pair(b.clicks, b.link);
}

// Keeps the first `limit` of the links that it is offered, of those that rank after `after`.
class Podium {
 public:
  Podium(std::optional<LinkClicks> after, std::size_t limit) : after_(after), limit_(limit) {}

  void offer(const LinkClicks& link) {
    if (link.clicks == 0 || ranks_before(last_, link) || (after_ && !ranks_before(*after_, link))) return;
    best_.push_back(link);
    if (best_.size() > (2 * limit_) + 1000) trim();
  }

  std::vector<LinkClicks> finish() {
    trim();
    std::ranges::sort(best_, ranks_before);
    return std::move(best_);
  }

 private:
  void trim() {
    if (best_.size() <= limit_) return;
    std::ranges::nth_element(best_, best_.begin() + static_cast<std::ptrdiff_t>(limit_), ranks_before);
    last_ = best_[limit_];
    best_.resize(limit_);
  }

  std::optional<LinkClicks> after_;
  std::size_t limit_;
  std::vector<LinkClicks> best_;
  // The best of those that did not make it.
  LinkClicks last_;
};

// What the runs' lists of leaders tell of a workspace's links.
struct Bounds {
  struct Link {
    std::int64_t at_least = 0;
    // The part of `slack` that does not apply, because those runs list this link.
    std::int64_t settled = 0;
  };
  boost::unordered_flat_map<LinkId, Link> links;
  // The most clicks that a link can have in the runs that do not list it.
  std::int64_t slack = 0;

  [[nodiscard]] std::int64_t at_most(const Link& link) const { return link.at_least + slack - link.settled; }
};

Result<Bounds> read_bounds(Snapshot& snapshot, std::span<const Run> runs, std::uint32_t workspace) {
  Bounds bounds;
  std::vector<Snapshot::Slice> slices;
  for (const Run& run : runs) slices.push_back({&run, {workspace, kLeaders}, {workspace, kLeaders, ~0U}});
  std::vector<bool> has_list(runs.size());
  Status status =
      snapshot.read(slices, PageParts::all, [&](std::size_t slice, const CellKey& /*key*/, const Cell& cell) {
        has_list[slice] = true;
        bounds.slack += cell.clicks;
        for (const LinkClicks& leader : read_leaders(cell)) {
          Bounds::Link& link = bounds.links[leader.link];
          link.at_least += leader.clicks;
          link.settled += cell.clicks;
        }
      });
  if (!status) return status.error();
  // A run with no list has few links.
  slices.clear();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!has_list[i]) slices.push_back({&runs[i], {workspace, kFirstLink}, {workspace, kLeaders}});
  }
  status = snapshot.read(slices, PageParts::counts, [&](std::size_t /*slice*/, const CellKey& key, const Cell& cell) {
    bounds.links[link_of(key.subject)].at_least += cell.clicks;
  });
  if (!status) return status.error();
  return bounds;
}

// So many clicks, or more, has every link on the page.
std::int64_t floor_of_page(const Bounds& bounds, std::optional<LinkClicks> after, std::size_t limit) {
  Podium sure(std::nullopt, limit);
  for (const auto& [id, link] : bounds.links) {
    if (!after || ranks_before(*after, {id, bounds.at_most(link)})) sure.offer({id, link.at_least});
  }
  const std::vector<LinkClicks> page = sure.finish();
  return page.size() < limit || page.empty() ? 0 : page.back().clicks;
}

Status offer_every_link(Snapshot& snapshot, std::span<const Run> runs, std::uint32_t workspace, Podium& podium) {
  const KeyRange links{{workspace, kFirstLink}, {workspace, kLeaders - 1, ~0U}};
  return sum_by_subject(snapshot.pages_of(runs), runs, links,
                        [&](Subject subject, std::int64_t clicks) { podium.offer({link_of(subject), clicks}); });
}

Status offer_recounted(Snapshot& snapshot, WorkspaceId workspace, std::span<const LinkId> links, const Cover& cover,
                       Podium& podium) {
  const Result<std::vector<LinkClicks>> counted = count_links(snapshot, workspace, links, cover);
  if (!counted) return counted.error();
  for (const LinkClicks& link : *counted) podium.offer(link);
  return {};
}

}  // namespace

std::vector<Subject> subjects_of(std::span<const LinkId> links) {
  std::vector<Subject> subjects(links.size());
  std::ranges::transform(links, subjects.begin(), link_subject);
  std::ranges::sort(subjects);
  subjects.erase(std::ranges::unique(subjects).begin(), subjects.end());
  return subjects;
}

Result<std::vector<LinkClicks>> count_links(Snapshot& snapshot, WorkspaceId workspace, std::span<const LinkId> links,
                                            const Cover& cover) {
  boost::unordered_flat_map<LinkId, std::int64_t> clicks;
  const Status status =
      snapshot.read(workspace, subjects_of(links), cover, PageParts::counts,
                    [&](const CellKey& key, const Cell& cell) { clicks[link_of(key.subject)] += cell.clicks; });
  if (!status) return status.error();
  std::vector<LinkClicks> counted;
  counted.reserve(links.size());
  for (const LinkId link : links) counted.push_back({link, clicks[link]});
  return counted;
}

Result<std::vector<LinkClicks>> rank_of_all_time(Snapshot& snapshot, WorkspaceId workspace,
                                                 std::optional<LinkClicks> after, std::size_t limit) {
  std::vector<Run> runs = snapshot.runs();
  std::erase_if(runs, [](const Run& run) { return run.grain != Grain::fresh && run.grain != Grain::total; });
  const Result<Bounds> bounds = read_bounds(snapshot, runs, workspace);
  if (!bounds) return bounds.error();

  Podium podium(after, limit);
  Status status;
  const std::int64_t floor = floor_of_page(*bounds, after, limit);
  if (bounds->slack > 0 && floor <= bounds->slack) {
    // A link that no run lists could be on this page.
    status = offer_every_link(snapshot, runs, workspace, podium);
  } else {
    std::vector<LinkId> unsure;
    for (const auto& [id, link] : bounds->links) {
      if (bounds->at_most(link) < floor || (after && link.at_least > after->clicks)) continue;
      bounds->at_most(link) == link.at_least ? podium.offer({id, link.at_least}) : unsure.push_back(id);
    }
    status = offer_recounted(snapshot, workspace, unsure, {Span{}}, podium);
  }
  if (!status) return status.error();
  return podium.finish();
}

Result<std::vector<LinkClicks>> rank_in_period(Snapshot& snapshot, WorkspaceId workspace, const Cover& cover,
                                               std::size_t limit) {
  const auto tally = std::make_unique<Tally>();
  if (const auto sum = snapshot.add_up(workspace, {&kWholeWorkspace, 1}, cover, tally.get()); !sum) return sum.error();

  // The workspace's cells list only their busiest links, so they nominate, and the links' own cells decide.
  Podium nominees(std::nullopt, limit + (limit / 2) + 5);
  for (const auto [link, clicks] : tally->links().entries()) nominees.offer({static_cast<LinkId>(link), clicks});
  std::vector<LinkId> links;
  for (const LinkClicks& nominee : nominees.finish()) links.push_back(nominee.link);
  Podium podium(std::nullopt, limit);
  if (const Status status = offer_recounted(snapshot, workspace, links, cover, podium); !status) return status.error();
  return podium.finish();
}

}  // namespace curto
