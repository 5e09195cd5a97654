#include "analytics/runs/run_writer.hpp"

#include <algorithm>

namespace curto {
namespace {

constexpr std::size_t kBytesInWrite = 384UL << 10U;

}  // namespace

RunWriter::RunWriter(RunStore store, Grain grain, Second horizon)
    : store_(store), grain_(grain), period_(static_cast<std::uint32_t>(rule_of(grain).period)), horizon_(horizon) {}

Status RunWriter::finish(std::vector<Run>& drafts) {
  start_cell({.workspace = key_.workspace + 1});
  for (auto& [start, shelf] : shelves_) {
    if (!shelf.page.empty()) close_page(shelf);
    if (status_ && !shelf.unwritten.empty()) status_ = write_pages(shelf);
    drafts.push_back(shelf.run);
  }
  return status_;
}

void RunWriter::start_cell(const CellKey& key) {
  if (clicks_ + bots_ > 0) {
    if (grain_ != Grain::raw && Tally::worth_summarising(details_)) summarise();
    append(key_, {clicks_, bots_, details_});
  }
  // Links are ranked by their clicks of all time, which are in these two grains.
  if (grain_ == Grain::fresh || grain_ == Grain::total) {
    if (key_.subject >= kFirstLink) leaders_.add(link_of(key_.subject), clicks_);
    if (key.workspace != key_.workspace) {
      if (const auto cell = leaders_.finish()) append({key_.workspace, kLeaders, key_.second}, *cell);
    }
  }
  key_.workspace = key.workspace;
  key_.subject = key.subject;
  key_.second = key.second - (key.second % period_);
  clicks_ = 0;
  bots_ = 0;
  details_.clear();
}

void RunWriter::shorten_cell() { grain_ == Grain::raw ? start_cell(key_) : summarise(); }

void RunWriter::summarise() {
  if (!tally_) tally_ = std::make_unique<Tally>();
  if (!tally_->add(details_, key_.subject)) status_ = damaged_statistics();
  details_.clear();
  tally_->summarise(details_);
  tally_->clear();
}

void RunWriter::append(const CellKey& key, const Cell& cell) {
  if (last_shelf_ == nullptr || key.second < last_shelf_->run.shelf || key.second >= last_shelf_->run.shelf_end()) {
    const Second start = round_down(key.second, rule_of(grain_).shelf_span);
    auto found = shelves_.find(start);
    if (found == shelves_.end()) {
      found = shelves_.emplace(start, Shelf{{.grain = grain_, .shelf = start}, PageBuilder(grain_)}).first;
    }
    last_shelf_ = &found->second;
  }
  Shelf& shelf = *last_shelf_;
  shelf.run.first = std::min<Second>(shelf.run.first, key.second);
  shelf.run.last = std::max<Second>(shelf.run.last, key.second);
  shelf.page.add(key, cell);
  if (shelf.page.full()) close_page(shelf);
}

void RunWriter::close_page(Shelf& shelf) {
  Page page = shelf.page.take();
  if (!status_) return;
  const std::size_t bytes = page.counts.size() + page.details.size();
  ++shelf.run.pages;
  shelf.run.bytes += static_cast<std::int64_t>(bytes);
  shelf.unwritten_bytes += bytes;
  shelf.unwritten.push_back(std::move(page));
  if (shelf.unwritten_bytes >= kBytesInWrite) status_ = write_pages(shelf);
}

Status RunWriter::write_pages(Shelf& shelf) {
  if (shelf.run.id == 0) {
    const Result<Run> draft = store_.ledger.draft(grain_, shelf.run.shelf);
    if (!draft) return draft.error();
    shelf.run.id = draft->id;
  }
  shelf.unwritten_bytes = 0;
  return store_.pages.add(shelf.run.address(), std::exchange(shelf.unwritten, {}));
}

}  // namespace curto
