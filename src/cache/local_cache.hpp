#pragma once

#include <array>
#include <boost/intrusive/list.hpp>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.hpp"
#include "base/time.hpp"
#include "cache/entry_table.hpp"
#include "model/version.hpp"

namespace curto {

// This process's cache of routes by lookup key, shared by its event loops. They read it without a lock.
//
// It keeps to a budget in bytes by S3-FIFO: a new entry waits in a small queue, and only a second use moves it to the
// main one, so a scan cannot push out what is hot. "Not found" has a third queue, of a few megabytes, and lasts 30
// seconds. Other entries stay right through invalidate(), and are served for as long as they cannot be refreshed.
class LocalCache {
 public:
  LocalCache(std::size_t budget_bytes, const Clock& clock);
  ~LocalCache();

  struct Hit {
    std::string_view routes;
    // The caller should have the entry read again, in the background. Only one caller at a time is told.
    bool wants_refresh = false;
  };

  // One for each event loop. What it finds stays valid while the pin lives.
  class Reader {
   public:
    explicit Reader(LocalCache& cache);

    [[nodiscard]] Epochs::Pin pin() { return {cache_.epochs_, *slot_}; }
    [[nodiscard]] std::optional<Hit> find(std::string_view key, Time now) const { return cache_.find(key, now); }
    // A look-up waits for memory twice. For keys that are fetched together, those waits overlap.
    void expect(std::string_view key) { expected_.push_back(table_hash(key)); }
    void prefetch_expected();

   private:
    LocalCache& cache_;
    Epochs::Slot* slot_;
    std::vector<std::uint64_t> expected_;
  };

  // The rest take a lock, and are not for event loops.
  std::optional<std::string> get(std::string_view key);

  // Stores what `key` led to at `as_of`. False, and nothing is stored, if a later change to it may be known.
  bool put(std::string_view key, std::string_view routes, FeedPosition as_of);
  // Drops what is older than each change, and makes put() refuse it.
  void invalidate(std::span<const Change> changes);
  // Both at once, for a commit that made `key` lead to `routes`. No reader finds the key missing in between.
  void replace(std::string_view key, std::string_view routes, FeedPosition commit);
  // Drops everything, and makes put() refuse all that is from before `position`.
  void reset(FeedPosition position);

  [[nodiscard]] bool is_empty();
  [[nodiscard]] std::size_t bytes();

 private:
  static constexpr std::size_t kChangeCells = 65536;

  struct Fifo {
    boost::intrusive::list<CacheEntry> entries;
    std::size_t bytes = 0;
  };

  [[nodiscard]] std::optional<Hit> find(std::string_view key, Time now) const;
  bool store(std::string_view key, std::uint64_t hash, std::string_view routes, FeedPosition as_of);
  Fifo& fifo(CacheEntry::Queue queue) { return fifos_.at(static_cast<std::size_t>(queue)); }
  Version& last_change(std::uint64_t hash) { return last_changes_[(hash >> 32U) % kChangeCells]; }
  void note_change(std::uint64_t hash, Version version);
  std::uint32_t& ghost(std::uint64_t hash) { return ghosts_[hash % ghosts_.size()]; }
  [[nodiscard]] std::size_t used_bytes() const;
  void enqueue(CacheEntry& entry, CacheEntry::Queue queue);
  void dequeue(CacheEntry& entry);
  void retire(CacheEntry& entry);
  void remove(CacheEntry& entry, std::uint64_t hash);
  void evict();
  void prefetch_oldest(const Fifo& queue) const;

  Epochs epochs_;
  EntryTable table_{epochs_};
  std::size_t budget_;
  const Clock& clock_;
  std::mutex mutex_;
  std::array<Fifo, 3> fifos_;
  // Fingerprints of keys that left the small queue unused. One that comes back goes straight to the main queue.
  std::vector<std::uint32_t> ghosts_;
  std::int64_t history_ = 0;
  // By hash, so keys share a cell: that can only cause a needless second read.
  std::vector<Version> last_changes_;
  // The greatest of them, which spares most reads a look at their cell.
  Version latest_change_ = 0;
};

}  // namespace curto
