#include "analytics/runs/page_format.hpp"

namespace curto {

namespace {

std::string page_key(const CellKey& key, std::uint32_t page) {
  std::string bytes;
  const auto append = [&](std::uint64_t number, unsigned width) {
    while (width-- > 0) bytes += static_cast<char>(number >> (8 * width));
  };
  append(key.workspace, 4);
  append(key.subject, 6);
  append(key.second, 4);
  append(page, 4);
  return bytes;
}

}  // namespace

std::string lowest_page_key(const CellKey& key) { return page_key(key, 0); }
std::string highest_page_key(const CellKey& key) { return page_key(key, ~0U); }

Error damaged_statistics() {
  return {.kind = ErrorKind::internal, .message = "A page of the statistics is damaged or missing."};
}

void PageBuilder::add(const CellKey& key, const Cell& cell) {
  if (cells_++ == 0) first_ = key;
  const bool one_click = cell.clicks == 1 && cell.bots == 0;
  const bool new_workspace = key.workspace != last_.workspace;
  const bool new_subject = new_workspace || key.subject != last_.subject;
  const std::int64_t periods = std::int64_t{key.second / period_} - (last_.second / period_);
  append_varint(counts_, zigzag(periods) << cell_flag::kBits | (one_click ? cell_flag::kOneClick : 0) |
                             (new_subject ? cell_flag::kNewSubject : 0));
  if (new_workspace) {
    append_varint(counts_, 0);
    append_varint(counts_, key.workspace - last_.workspace);
    append_varint(counts_, key.subject);
  } else if (new_subject) {
    append_varint(counts_, key.subject - last_.subject);
  }
  if (!one_click) {
    append_varint(counts_, cell.clicks);
    append_varint(counts_, cell.bots);
  }
  append_sized(details_, cell.details);
  last_ = key;
}

Page PageBuilder::take() {
  Page page{page_key(first_, pages_), page_key(last_, pages_), counts_, details_};
  ++pages_;
  last_ = {};
  cells_ = 0;
  counts_.clear();
  details_.clear();
  return page;
}

}  // namespace curto
