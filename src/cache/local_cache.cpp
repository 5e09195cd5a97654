#include "cache/local_cache.hpp"

#include <algorithm>
#include <cmath>

namespace curto {
namespace {

using Queue = CacheEntry::Queue;

constexpr std::uint32_t kAbsentSeconds = 30;
constexpr std::size_t kAbsentBytes = 1024 * std::size_t{1024};
constexpr std::uint32_t kFreshSeconds = 3600;
constexpr std::uint32_t kEarlyRefreshSeconds = 40;
constexpr std::uint32_t kRefreshRetrySeconds = 5;
constexpr std::uint8_t kMaxHits = 3;

std::uint32_t to_seconds(Time time) { return static_cast<std::uint32_t>(to_millis(time) / 1000); }
std::uint32_t ghost_print(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32U) | 1U; }

// XFetch: each hit near the end draws a head start, so the hotter an entry is, the earlier it is refreshed.
bool claim_refresh(CacheEntry& entry, std::uint32_t now) {
  std::uint32_t due = entry.next_refresh.load(std::memory_order_relaxed);
  if (now < due) return false;
  const double chance = std::ldexp(static_cast<double>(random_number() | 1U), -64);
  const double head_start = -2 * std::log(chance);
  return now + head_start >= entry.fresh_until &&
         entry.next_refresh.compare_exchange_strong(due, now + kRefreshRetrySeconds);
}

}  // namespace

LocalCache::Reader::Reader(LocalCache& cache) : cache_(cache) {
  const std::scoped_lock lock(cache.mutex_);
  slot_ = &cache.epochs_.add_reader();
}

void LocalCache::Reader::prefetch_expected() {
  const Epochs::Pin pinned = pin();
  for (const std::uint64_t hash : expected_) cache_.table_.prefetch_slot(hash);
  for (const std::uint64_t hash : expected_) cache_.table_.prefetch_entry(hash);
  expected_.clear();
}

LocalCache::LocalCache(std::size_t budget_bytes, const Clock& clock)
    : budget_(budget_bytes), clock_(clock), last_changes_(kChangeCells) {}

LocalCache::~LocalCache() {
  for (Fifo& queue : fifos_) queue.entries.clear_and_dispose(CacheEntry::destroy);
}

std::optional<LocalCache::Hit> LocalCache::find(std::string_view key, Time now) const {
  CacheEntry* const entry = table_.find(key, table_hash(key));
  if (entry == nullptr) return std::nullopt;
  const std::uint32_t second = to_seconds(now);
  if (entry->routes_size == 0) return second < entry->fresh_until ? std::optional(Hit{}) : std::nullopt;
  // A hot entry is at the limit and so is not written, which lets every core keep its cache line.
  if (const std::uint8_t hits = entry->hits.load(std::memory_order_relaxed); hits < kMaxHits) {
    entry->hits.store(hits + 1, std::memory_order_relaxed);
  }
  return Hit{entry->routes(), claim_refresh(*entry, second)};
}

std::optional<std::string> LocalCache::get(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const CacheEntry* const entry = table_.find(key, table_hash(key));
  if (entry == nullptr || (entry->routes_size == 0 && to_seconds(clock_.now()) >= entry->fresh_until))
    return std::nullopt;
  return std::string(entry->routes());
}

bool LocalCache::put(std::string_view key, std::string_view routes, FeedPosition as_of) {
  const std::uint64_t hash = table_hash(key);
  const std::scoped_lock lock(mutex_);
  return store(key, hash, routes, as_of);
}

void LocalCache::replace(std::string_view key, std::string_view routes, FeedPosition commit) {
  const std::uint64_t hash = table_hash(key);
  const std::scoped_lock lock(mutex_);
  // A node can commit in a new history just before it learns of it.
  if (commit.history == history_) note_change(hash, commit.version);
  if (store(key, hash, routes, commit)) return;
  if (CacheEntry* const old = table_.find(key, hash)) remove(*old, hash);
}

bool LocalCache::store(std::string_view key, std::uint64_t hash, std::string_view routes, FeedPosition as_of) {
  if (as_of.history != history_ || (as_of.version < latest_change_ && as_of.version < last_change(hash))) return false;
  CacheEntry* const old = table_.find(key, hash);
  if (old != nullptr && old->version > as_of.version) return false;

  CacheEntry& entry = *CacheEntry::make(key, routes);
  entry.version = as_of.version;
  // The jitter keeps entries that were read together from being refreshed together.
  entry.fresh_until =
      to_seconds(clock_.now()) + (routes.empty() ? kAbsentSeconds : kFreshSeconds + hash % kFreshSeconds);
  entry.next_refresh = entry.fresh_until - kEarlyRefreshSeconds;
  const bool proven = old != nullptr ? old->queue == Queue::main : !ghosts_.empty() && ghost(hash) == ghost_print(hash);
  if (old != nullptr) entry.hits = old->hits.load();
  table_.put(entry, hash, old);
  if (old != nullptr) retire(*old);
  const Queue found_queue = proven ? Queue::main : Queue::small;
  enqueue(entry, routes.empty() ? Queue::absent : found_queue);
  evict();
  return true;
}

void LocalCache::invalidate(std::span<const Change> changes) {
  const std::scoped_lock lock(mutex_);
  for (const Change& change : changes) {
    const std::uint64_t hash = table_hash(change.key);
    note_change(hash, change.version);
    CacheEntry* const entry = table_.find(change.key, hash);
    if (entry != nullptr && entry->version < change.version) remove(*entry, hash);
  }
}

void LocalCache::reset(FeedPosition position) {
  const std::scoped_lock lock(mutex_);
  for (Fifo& queue : fifos_) {
    while (!queue.entries.empty()) remove(queue.entries.front(), table_hash(queue.entries.front().key()));
  }
  history_ = position.history;
  std::ranges::fill(last_changes_, position.version);
  latest_change_ = position.version;
}

void LocalCache::note_change(std::uint64_t hash, Version version) {
  last_change(hash) = std::max(last_change(hash), version);
  latest_change_ = std::max(latest_change_, version);
}

bool LocalCache::is_empty() {
  const std::scoped_lock lock(mutex_);
  return fifo(Queue::small).entries.empty() && fifo(Queue::main).entries.empty();
}

std::size_t LocalCache::bytes() {
  const std::scoped_lock lock(mutex_);
  return used_bytes();
}

std::size_t LocalCache::used_bytes() const {
  return fifos_[0].bytes + fifos_[1].bytes + fifos_[2].bytes + table_.bytes() + ghosts_.size() * sizeof(std::uint32_t);
}

void LocalCache::enqueue(CacheEntry& entry, Queue queue) {
  entry.queue = queue;
  fifo(queue).entries.push_back(entry);
  fifo(queue).bytes += entry.bytes();
}

void LocalCache::dequeue(CacheEntry& entry) {
  Fifo& queue = fifo(entry.queue);
  queue.entries.erase(queue.entries.iterator_to(entry));
  queue.bytes -= entry.bytes();
}

void LocalCache::retire(CacheEntry& entry) {
  dequeue(entry);
  epochs_.retire({&entry, CacheEntry::destroy}, entry.bytes());
}

void LocalCache::remove(CacheEntry& entry, std::uint64_t hash) {
  table_.erase(entry, hash);
  retire(entry);
}

void LocalCache::evict() {
  Fifo& absent = fifo(Queue::absent);
  while (absent.bytes > std::min(kAbsentBytes, budget_ / 10)) {
    remove(absent.entries.front(), table_hash(absent.entries.front().key()));
    prefetch_oldest(absent);
  }
  Fifo& small = fifo(Queue::small);
  Fifo& main = fifo(Queue::main);
  while (used_bytes() > budget_ && small.bytes + main.bytes > 0) {
    if (ghosts_.empty()) ghosts_.resize(budget_ / 256 + 1);
    const bool from_small = small.bytes > budget_ / 10 || main.entries.empty();
    CacheEntry& oldest = (from_small ? small : main).entries.front();
    if (const std::uint8_t hits = oldest.hits.load(); hits > 0) {
      oldest.hits = from_small ? 0 : hits - 1;
      dequeue(oldest);
      enqueue(oldest, Queue::main);
    } else {
      const std::uint64_t hash = table_hash(oldest.key());
      if (from_small) ghost(hash) = ghost_print(hash);
      remove(oldest, hash);
      prefetch_oldest(from_small ? small : main);
    }
  }
}

// A full cache evicts at each put(), and all that the next eviction touches has long left the processor's caches.
void LocalCache::prefetch_oldest(const Fifo& queue) const {
  if (queue.entries.empty()) return;
  const std::uint64_t hash = table_hash(queue.entries.front().key());
  table_.prefetch_slot(hash);
  if (!ghosts_.empty()) __builtin_prefetch(&ghosts_[hash % ghosts_.size()]);
  const auto* const next = reinterpret_cast<const char*>(std::next(queue.entries.begin()).pointed_node());
  __builtin_prefetch(next);
  __builtin_prefetch(next + sizeof(CacheEntry));
}

}  // namespace curto
