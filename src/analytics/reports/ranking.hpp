#pragma once

#include <optional>

#include "analytics/reports/snapshot.hpp"

namespace curto {

// Each link's human clicks in `cover`, in the order of `links`.
Result<std::vector<LinkClicks>> count_links(Snapshot& snapshot, WorkspaceId workspace, std::span<const LinkId> links,
                                            const Cover& cover);

// These two rank by clicks, then by the higher ID. See Statistics::most_clicked and Statistics::top_links.
Result<std::vector<LinkClicks>> rank_of_all_time(Snapshot& snapshot, WorkspaceId workspace,
                                                 std::optional<LinkClicks> after, std::size_t limit);
Result<std::vector<LinkClicks>> rank_in_period(Snapshot& snapshot, WorkspaceId workspace, const Cover& cover,
                                               std::size_t limit);

// Sorted, once each.
std::vector<Subject> subjects_of(std::span<const LinkId> links);

}  // namespace curto
