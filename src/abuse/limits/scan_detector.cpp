#include "abuse/limits/scan_detector.hpp"

#include <algorithm>

#include "base/crypto.hpp"

namespace curto {
namespace {

constexpr Duration kPoint = std::chrono::minutes(1);
constexpr Duration kPointBehindCdn = std::chrono::seconds(3);
constexpr Duration kCeilingPeriod = std::chrono::hours(1);
constexpr std::int64_t kScoresInACeiling = 10;
// Up to this score, which a browser's requests for icons and a few typing mistakes give, visits are not counted.
constexpr int kHarmlessScore = 8;
// With more bits set, too many new codes would pass for repeats.
constexpr std::size_t kMostTried = 256;

}  // namespace

std::size_t ScanDetector::Group::place_of(ClientId client) const {
  return std::ranges::find_if(clients, [client](ClientId held) { return held == client; }) - clients.begin();
}

// A newcomer takes the place of whoever is nearest to being forgiven, so a flood of them frees no scanner.
ScanDetector::Record& ScanDetector::Group::find_or_add(ClientId client) {
  if (const std::size_t place = place_of(client); place < kClientsInAGroup) return records[place];
  const auto ends_at = [](const Record& record) {
    return std::max({record.forgiven_at.load(), record.blocked_until.load(), record.paid_at});
  };
  const auto least = std::ranges::min_element(records, {}, ends_at);
  least->forgiven_at = least->blocked_until = least->paid_at = Time{};
  if (!least->tried) least->tried = std::make_unique<std::bitset<1024>>();
  clients[least - records.begin()] = client;
  return *least;
}

ScanDetector::ScanDetector(unsigned blocking_score, Duration block, bool is_behind_cdn)
    : point_(is_behind_cdn ? kPointBehindCdn : kPoint),
      blocking_score_(blocking_score * point_),
      guess_cost_(kCeilingPeriod / (kScoresInACeiling * std::max(blocking_score, 1U))),
      block_(block),
      multiplier_(table_hash("scan groups") | 1U) {}

Duration ScanDetector::blocked_for(ClientId client, Time now) const {
  const Group& group = groups_[group_of(client)];
  const std::size_t place = group.place_of(client);
  if (place == kClientsInAGroup) return {};
  return std::clamp(group.records[place].blocked_until.load() - now, Duration::zero(), block_);
}

void ScanDetector::count_visit(ClientId client, Time now) {
  Group& group = groups_[group_of(client)];
  const std::size_t place = group.place_of(client);
  if (place == kClientsInAGroup) return;
  std::atomic<Time>& forgiven_at = group.records[place].forgiven_at;
  Time seen = forgiven_at;
  while (seen - now > kHarmlessScore * point_ && !forgiven_at.compare_exchange_weak(seen, seen - point_)) continue;
}

bool ScanDetector::count_guess(ClientId client, std::string_view guess, Time now) {
  const std::uint64_t hash = table_hash(guess);
  Group& group = groups_[group_of(client)];
  const std::scoped_lock lock(group.mutex);
  Record& record = group.find_or_add(client);
  if (record.blocked_until.load() > now) return false;

  auto& tried = *record.tried;
  Time seen = record.forgiven_at;
  if (seen <= now || tried.count() >= kMostTried) tried.reset();
  if (tried[hash % tried.size()]) return false;
  tried[hash % tried.size()] = true;
  while (!record.forgiven_at.compare_exchange_weak(seen, std::max(seen, now) + point_)) continue;
  record.paid_at = std::max(record.paid_at, now) + guess_cost_;

  // The score outlasts the block, so a scanner that goes on afterwards is soon blocked again.
  const Duration score = std::max(seen, now) + point_ - now;
  const bool blocks = score >= blocking_score_ || record.paid_at - now >= kCeilingPeriod;
  if (blocks) record.blocked_until = now + block_;
  if (blocks || score > kHarmlessScore * point_) {
    std::atomic<std::uint32_t>& until = suspected_until_[group_of(client)];
    const std::uint32_t needed = minute_of(now + std::max(score, block_)) + 1;
    if (until < needed) until = needed;
  }
  return blocks;
}

std::size_t ScanDetector::blocked_clients(Time now) const {
  std::size_t count = 0;
  for (const Group& group : groups_) {
    count +=
        std::ranges::count_if(group.records, [&](const Record& record) { return record.blocked_until.load() > now; });
  }
  return count;
}

}  // namespace curto
