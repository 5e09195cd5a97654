#include "backends/clickhouse/clickhouse_page_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/clickhouse/clickhouse_client.hpp"
#include "base/bytes.hpp"
#include "base/crypto.hpp"
#include "base/varint.hpp"

namespace curto {
namespace {

// A row is a page, and rows are read a granule at a time, so granules are small. Keys are in hex, because
// 18.16 does not order strings with zero bytes in them.
constexpr std::string_view kCreateTable =
    "CREATE TABLE IF NOT EXISTS click_pages (run Int64, last_key String, first_key String, counts String, "
    "details String) ENGINE = MergeTree PARTITION BY run ORDER BY (run, last_key) "
    "SETTINGS index_granularity = 4, old_parts_lifetime = 30";

// Keeps a query well within the server's limits on its length.
constexpr std::size_t kRangesInQuery = 200;

std::string select_pages(std::span<const PageRange> ranges, PageParts parts) {
  std::string wanted;
  for (const PageRange& range : ranges) {
    wanted += fmt::format("{}(run = {} AND last_key >= '{}' AND first_key <= '{}')", wanted.empty() ? "" : " OR ",
                          range.address.run, to_hex(range.low), to_hex(range.high));
  }
  // A scan asks for a few pages at a time. Their keys are found first, so that the rest of the run is not read.
  if (ranges.size() == 1) {
    wanted += fmt::format(" AND last_key IN (SELECT last_key FROM click_pages WHERE {} ORDER BY last_key LIMIT {})",
                          wanted, ranges.front().limit);
  }
  return fmt::format(
      "SELECT run, unhex(first_key), unhex(last_key), counts{} FROM click_pages PREWHERE {} FORMAT RowBinary",
      parts == PageParts::all ? ", details" : "", wanted);
}

class ClickHousePageStore final : public PageStore {
 public:
  explicit ClickHousePageStore(std::unique_ptr<ClickHouseClient> client) : client_(std::move(client)) {}

  Status add(const RunAddress& address, std::span<const Page> pages) override {
    std::string insert = "INSERT INTO click_pages (run, last_key, first_key, counts, details) FORMAT RowBinary\n";
    for (const Page& page : pages) {
      append_bytes(insert, address.run);
      append_sized(insert, to_hex(page.last_key));
      append_sized(insert, to_hex(page.first_key));
      append_sized(insert, page.counts);
      append_sized(insert, page.details);
    }
    return execute(insert);
  }

  Status read(std::span<const PageRange> ranges, PageParts parts, OnPage on_page) override {
    for (std::size_t start = 0; start < ranges.size(); start += kRangesInQuery) {
      const auto some = ranges.subspan(start, std::min(kRangesInQuery, ranges.size() - start));
      Status status =
          read_some(some, parts, [&](std::size_t range, const PageView& page) { on_page(start + range, page); });
      if (!status) return status;
    }
    return {};
  }

  Status erase_run(const RunAddress& address) override {
    return execute(fmt::format("ALTER TABLE click_pages DROP PARTITION {}", address.run));
  }

  Status erase_shelf(const RunAddress& address) override { return erase_run(address); }

  Status make_table() {
    if (has_table_) return {};
    const Result<std::string> reply = client_->run(kCreateTable);
    if (!reply) return reply.error();
    has_table_ = true;
    return {};
  }

 private:
  Result<std::string> query(std::string_view statement) {
    const Status status = make_table();
    return status ? client_->run(statement) : status.error();
  }

  Status execute(std::string_view statement) {
    const Result<std::string> reply = query(statement);
    return reply ? Status{} : reply.error();
  }

  Status read_some(std::span<const PageRange> ranges, PageParts parts, OnPage on_page) {
    const Result<std::string> reply = query(select_pages(ranges, parts));
    if (!reply) return reply.error();
    std::map<std::int64_t, std::vector<PageView>> pages;
    std::string_view rows = *reply;
    for (std::int64_t run = 0; take_bytes(rows, run);) {
      VarintReader in(rows);
      pages[run].push_back({in.sized(), in.sized(), in.sized(), parts == PageParts::all ? in.sized() : ""});
      if (in.failed()) return unavailable("ClickHouse's reply was cut short.");
      rows = in.rest();
    }
    for (auto& [run, own] : pages) std::ranges::sort(own, {}, &PageView::last_key);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const PageRange& range = ranges[i];
      const std::vector<PageView>& own = pages[range.address.run];
      auto page = std::ranges::lower_bound(own, std::string_view(range.low), {}, &PageView::last_key);
      for (std::int64_t left = range.limit; left > 0 && page != own.end() && page->first_key <= range.high; --left) {
        on_page(i, *page++);
      }
    }
    return {};
  }

  std::unique_ptr<ClickHouseClient> client_;
  std::atomic<bool> has_table_ = false;
};

}  // namespace

Result<std::unique_ptr<PageStore>> open_clickhouse_page_store(const std::string& url, const Clock& clock) {
  Result<std::unique_ptr<ClickHouseClient>> client = ClickHouseClient::open(url, clock);
  if (!client) return client.error();
  auto store = std::make_unique<ClickHousePageStore>(std::move(*client));
  if (const Status status = store->make_table(); !status && status.error().kind != ErrorKind::unavailable) {
    return invalid("clicks.statistics",
                   "The ClickHouse that clicks.statistics names answered: " + status.error().cause);
  }
  return std::unique_ptr<PageStore>(std::move(store));
}

}  // namespace curto
