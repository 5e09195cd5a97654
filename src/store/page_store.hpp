#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "base/result.hpp"

namespace curto {

// Where a run of statistics is kept. Runs that expire together share a shelf, whose name is fit for a table.
struct RunAddress {
  std::string shelf;
  std::int64_t run = 0;
};

// A stretch of a run, from one key to another. Keys compare as bytes, and the pages of a run do not overlap.
template <typename Bytes>
struct BasicPage {
  Bytes first_key;
  Bytes last_key;
  Bytes counts;
  Bytes details;
};
using Page = BasicPage<std::string>;
using PageView = BasicPage<std::string_view>;

// Asks for the first `limit` pages of a run that reach into the keys from `low` to `high`, both included.
struct PageRange {
  RunAddress address;
  std::string low;
  std::string high;
  std::int64_t limit = 0;
};

// Details are by far the larger part, and many questions need only the counts.
enum class PageParts : std::uint8_t { counts, all };

// Keeps the statistics as pages that are written once and never changed. It knows nothing of what they mean, nor of
// which runs count: that is the ledger's job. Any thread but an event loop may call it.
class PageStore {
 public:
  using OnPage = FunctionRef<void(std::size_t range, const PageView&)>;

  virtual ~PageStore() = default;

  virtual Status add(const RunAddress& address, std::span<const Page> pages) = 0;

  // Gives each range's pages in the order of their keys, with the range's index. `on_page` must not use the store.
  virtual Status read(std::span<const PageRange> ranges, PageParts parts, OnPage on_page) = 0;

  // It is no error if the run has gone already.
  virtual Status erase_run(const RunAddress& address) = 0;
  // The same, for a run whose whole shelf has expired. The others there may go with it.
  virtual Status erase_shelf(const RunAddress& address) = 0;
};

}  // namespace curto
