#include "analytics/runs/leaders.hpp"

#include <algorithm>

namespace curto {
namespace {

constexpr std::size_t kListed = 500;

}  // namespace

void LeadersBuilder::finish_link(LinkId next) {
  if (current_.clicks > best_left_out_) best_.push_back(current_);
  if (best_.size() >= 2 * kListed) trim();
  current_ = {.link = next};
}

void LeadersBuilder::trim() {
  if (best_.size() <= kListed) return;
  std::ranges::nth_element(best_, best_.begin() + kListed, std::greater{}, &LinkClicks::clicks);
  best_left_out_ = best_[kListed].clicks;
  best_.resize(kListed);
}

std::optional<Cell> LeadersBuilder::finish() {
  finish_link(0);
  std::optional<Cell> cell;
  if (best_left_out_ > 0) {
    trim();
    details_.clear();
    for (const LinkClicks& leader : best_) {
      append_varint(details_, leader.link);
      append_varint(details_, leader.clicks);
    }
    cell = Cell{.clicks = best_left_out_, .details = details_};
  }
  best_.clear();
  best_left_out_ = 0;
  return cell;
}

std::vector<LinkClicks> read_leaders(const Cell& cell) {
  std::vector<LinkClicks> leaders;
  for (VarintReader in(cell.details); !in.empty();) leaders.push_back({in.number<LinkId>(), in.number<std::int64_t>()});
  return leaders;
}

}  // namespace curto
