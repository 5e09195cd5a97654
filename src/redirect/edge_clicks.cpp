#include "redirect/edge_clicks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "analytics/capture/click_classifier.hpp"
#include "analytics/capture/referrer.hpp"
#include "backends/cdn/log_body.hpp"
#include "backends/cdn/log_line.hpp"
#include "base/bytes.hpp"
#include "base/crypto.hpp"
#include "base/metrics.hpp"
#include "http/client_address.hpp"
#include "model/code.hpp"
#include "model/route.hpp"
#include "store/account_store.hpp"
#include "store/edge_line_store.hpp"
#include "store/route_store.hpp"

namespace curto {
namespace {

// No more than a ClickChunk holds.
constexpr std::size_t kHitsInAPart = 4096;
constexpr std::size_t kLoggedKeysInARead = 256;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr auto kMostClockSkew = std::chrono::minutes(5);

std::int64_t second_of(Time time) { return to_millis(time) / 1000; }

std::uint64_t start_of(std::string_view digest) {
  std::uint64_t number = 0;
  std::memcpy(&number, digest.data(), sizeof number);
  return number;
}

IpAddress client_of(const cdn::Hit& hit, std::span<const IpRange> trusted_proxies) {
  const http::Header forwarded{"x-forwarded-for", hit.client};
  return http::forwarded_client({}, {&forwarded, 1}, trusted_proxies);
}

}  // namespace

// One batch of lines on its way to batches of clicks, less the lines that are on record as counted. Where those batches
// are cut, and their IDs, follow from the lines, so the rollup knows them if they come again before they are on record.
class EdgeClicks::Reading {
 public:
  explicit Reading(const Parts& parts) : parts_(parts), domains_(parts.domains), now_(parts.clock.now()) {}

  Status take(std::string_view line) {
    if (++line_number_ == 1 && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (line.empty()) return {};
    ++receipt.lines;
    const Result<std::optional<cdn::Hit>> hit = cdn::parse_log_line(line);
    if (!hit) pass_over(hit.error());
    if (!hit || !*hit) return {};
    note(**hit, start_of(sha256(line)));
    return ++hits_ == kHitsInAPart || chunk_->full() ? finish_part() : Status{};
  }

  Status finish_part() {
    if (Status dropped = drop_counted(); !dropped) return dropped;
    if (Status found = find_links(); !found) return found;
    digest_ = sha256(digest_);
    if (!chunk_->clicks().empty()) {
      const BatchWriter batch = classify(*chunk_, parts_.profiler, parts_.key, [] { return false; });
      batches.push_back(batch.finish({second_of(newest_), static_cast<std::int64_t>(start_of(digest_) >> 2U)}));
      receipt.clicks += std::ssize(chunk_->clicks());
    }
    chunk_->clear();
    asked_.clear();
    hits_ = 0;
    return {};
  }

  Receipt receipt;
  std::vector<std::string> batches;
  // One for each of their clicks.
  std::vector<EdgeLine> counted;

 private:
  struct Asked {
    std::string code;
    SeenClick click;
    EdgeLine line;
  };

  void pass_over(const Error& fault) {
    ++receipt.unreadable;
    if (!receipt.fault) receipt.fault = invalid(fault.field, fmt::format("Line {}: {}", line_number_, fault.message));
  }

  void note(const cdn::Hit& hit, std::uint64_t hash) {
    if (hit.time < now_ - kDatedBatchTime || hit.time > now_ + kMostClockSkew) {
      return pass_over(invalid("", "Its time is more than 7 days ago, or in the future."));
    }
    newest_ = std::max(newest_, hit.time);
    const DomainId domain = domains_.find_host(hit.host).id;
    const SeenClick click{.domain = static_cast<std::uint32_t>(domain),
                          .client = client_of(hit, parts_.trusted_proxies),
                          .second = static_cast<std::uint32_t>(second_of(hit.time)),
                          .agent = chunk_->keep(hit.user_agent),
                          .referrer = chunk_->keep(referrer_authority(hit.referrer)),
                          .country = CountryCode(hit.country)};
    std::string code;
    if (!hit.path.starts_with('/') || !decode_code(parts_.url.strip_base(hit.path).substr(1), code)) return;
    std::string key;
    append_lookup_key(key, domain, code);
    asked_[key].push_back({std::move(code), click, {second_of(hit.time), hash}});
  }

  Status drop_counted() {
    std::vector<EdgeLine> lines;
    for (const auto& [key, all] : asked_) {
      for (const Asked& asked : all) lines.push_back(asked.line);
    }
    if (lines.empty()) return {};
    std::vector<EdgeLine> known;
    // As of one moment, or half of what another node is recording would give the rest an ID of its own.
    Status read =
        parts_.clicks.read_snapshot([&](Connection& connection) { known = edge_line_store::find(connection, lines); });
    for (auto& [key, all] : asked_) {
      std::erase_if(all, [&known](const Asked& asked) { return std::ranges::binary_search(known, asked.line); });
    }
    return read;
  }

  Status find_links() {
    for (auto next = asked_.begin(); next != asked_.end();) {
      std::vector<std::string> keys;
      for (; next != asked_.end() && keys.size() < kLoggedKeysInARead; ++next) keys.push_back(next->first);
      Status read = parts_.links.read([&](Connection& connection) {
        const route_store::Snapshot found = route_store::read(connection, keys, parts_.distributed);
        for (std::size_t i = 0; i < keys.size(); ++i) {
          for (Asked& asked : asked_[keys[i]]) add(connection, asked, found.routes[i]);
        }
      });
      if (!read) return read;
    }
    return {};
  }

  // A link that has been taken down since still had the click, but an erased workspace must get no statistics back.
  void add(Connection& connection, Asked& asked, std::string_view routes) {
    const std::optional<Route> route = match_route(routes, asked.code);
    if (!route) return;
    if (!route->is_active) {
      const auto [known, is_new] = workspace_exists_.try_emplace(route->workspace);
      if (is_new) known->second = account_store::find_workspace(connection, route->workspace).has_value();
      if (!known->second) return;
    }
    asked.click.link = route->link;
    asked.click.workspace = static_cast<std::uint32_t>(route->workspace);
    chunk_->add(asked.click);
    counted.push_back(asked.line);
    append_bytes(digest_, asked.line.hash);
  }

  const Parts& parts_;
  DomainDirectory::Reader domains_;
  Time now_;
  std::int64_t line_number_ = 0;
  // Of all clicks so far.
  std::string digest_;
  Time newest_;
  std::map<WorkspaceId, bool> workspace_exists_;
  // Of the present part. The map is by lookup key.
  std::size_t hits_ = 0;
  std::unique_ptr<ClickChunk> chunk_ = std::make_unique<ClickChunk>();
  std::map<std::string, std::vector<Asked>> asked_;
};

Result<EdgeClicks::Receipt> EdgeClicks::count(std::string_view batch) {
  Reading reading(parts_);
  Status status = cdn::for_each_log_line(batch, [&](std::string_view line) { return reading.take(line); });
  if (status) status = reading.finish_part();
  if (!status) return status.error();
  const Receipt& receipt = reading.receipt;
  if (receipt.fault && receipt.unreadable == receipt.lines) return *receipt.fault;
  if (reading.batches.empty()) return receipt;

  std::unique_lock lock(log_mutex_);
  if (const Status appended = parts_.log.append(reading.batches); !appended) return appended.error();
  lock.unlock();
  // Second, so that a crash in between loses no click.
  const Status recorded = parts_.clicks.apply([&](Connection& connection) {
    edge_line_store::insert(connection, reading.counted);
    edge_line_store::forget_before(connection, second_of(parts_.clock.now() - kDatedBatchTime - kMostClockSkew));
  });
  if (!recorded) return recorded.error();
  metrics::add(metrics::Counter::edge_clicks, receipt.clicks);
  return receipt;
}

}  // namespace curto
