#pragma once

#include <string>

#include "analytics/runs/cell.hpp"
#include "analytics/runs/run.hpp"

// How cells stand in a page. Each key is written as its difference from the one before, so a cell with one click
// takes three or four bytes besides its details.
namespace curto {

// A key in the page store is a cell's key and a page's number, since a second of raw clicks may fill many pages.
// These two come before and after all those of `key`.
std::string lowest_page_key(const CellKey& key);
std::string highest_page_key(const CellKey& key);

Error damaged_statistics();

namespace cell_flag {
constexpr std::uint64_t kOneClick = 1;
constexpr std::uint64_t kNewSubject = 2;
constexpr unsigned kBits = 2;
}  // namespace cell_flag

class PageBuilder {
 public:
  explicit PageBuilder(Grain grain) : period_(static_cast<std::uint32_t>(rule_of(grain).period)) {}

  // Keys must not fall, and start their periods.
  void add(const CellKey& key, const Cell& cell);
  [[nodiscard]] bool empty() const { return cells_ == 0; }
  // Small enough to read for one link's sake; large enough that a row's cost is spread thin.
  [[nodiscard]] bool full() const { return cells_ >= kCells || details_.size() >= kDetailBytes; }
  // Leaves the builder empty.
  Page take();

 private:
  static constexpr std::size_t kCells = 1024;
  static constexpr std::size_t kDetailBytes = 128UL << 10U;

  std::uint32_t period_;
  std::uint32_t pages_ = 0;
  std::size_t cells_ = 0;
  CellKey first_;
  CellKey last_;
  std::string counts_;
  std::string details_;
};

// Borrows the page's bytes. Where its details were not read, each cell's are empty.
class PageReader {
 public:
  PageReader() = default;
  PageReader(Grain grain, std::string_view counts, std::string_view details)
      : period_(static_cast<std::uint32_t>(rule_of(grain).period)), counts_(counts), details_(details) {}

  // False at the end, or where the page is damaged.
  bool next() {
    if (counts_.empty()) return false;
    const std::uint64_t head = counts_.number();
    key_.second += unzigzag(head >> cell_flag::kBits) * period_;
    if ((head & cell_flag::kNewSubject) != 0) {
      const std::uint64_t step = counts_.number();
      if (step == 0) {
        key_.workspace += counts_.number();
        key_.subject = counts_.number();
      }
      key_.subject += step;
    }
    const bool one_click = (head & cell_flag::kOneClick) != 0;
    cell_.clicks = one_click ? 1 : counts_.number<std::int64_t>();
    cell_.bots = one_click ? 0 : counts_.number<std::int64_t>();
    cell_.details = details_.empty() ? std::string_view{} : details_.sized();
    return !damaged();
  }

  [[nodiscard]] const CellKey& key() const { return key_; }
  [[nodiscard]] const Cell& cell() const { return cell_; }
  [[nodiscard]] bool damaged() const { return counts_.failed() || details_.failed(); }

 private:
  std::uint32_t period_ = 1;
  VarintReader counts_;
  VarintReader details_;
  CellKey key_;
  Cell cell_;
};

}  // namespace curto
