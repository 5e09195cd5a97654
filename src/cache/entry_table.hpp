#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cache/cache_entry.hpp"
#include "cache/epochs.hpp"

namespace curto {

// A hash table, with linear probing, that is read without a lock while one writer at a time changes it.
// It does not own the entries. A reader that races a removal may miss another entry, but never gets a wrong one.
class EntryTable {
 public:
  explicit EntryTable(Epochs& epochs);
  EntryTable(const EntryTable&) = delete;
  EntryTable& operator=(const EntryTable&) = delete;
  ~EntryTable();

  // While pinned, or as the writer.
  [[nodiscard]] CacheEntry* find(std::string_view key, std::uint64_t hash) const;

  // While pinned.
  void prefetch_slot(std::uint64_t hash) const;
  void prefetch_entry(std::uint64_t hash) const;

  // Takes the place of `old`, which has the same key, unless that is null.
  void put(CacheEntry& entry, std::uint64_t hash, const CacheEntry* old);
  void erase(const CacheEntry& entry, std::uint64_t hash);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return slots_.load()->size() * sizeof(Slot); }

 private:
  struct Slot {
    std::atomic<std::uint64_t> hash{0};
    std::atomic<CacheEntry*> entry{nullptr};
  };
  using Slots = std::vector<Slot>;

  CacheEntry* probe(std::uint64_t hash, const auto& fits) const {
    const Slots& slots = *slots_.load();
    const std::size_t mask = slots.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      CacheEntry* const entry = slots[i].entry.load();
      if (entry == nullptr || (slots[i].hash.load(std::memory_order_relaxed) == hash && fits(*entry))) return entry;
    }
  }

  static std::size_t locate(const Slots& slots, std::uint64_t hash, const CacheEntry* entry);
  static void fill(Slot& slot, std::uint64_t hash, CacheEntry* entry);
  void grow();

  // Alone on its cache line, which readers then keep while the writer counts.
  alignas(64) std::atomic<Slots*> slots_;
  alignas(64) Epochs& epochs_;
  std::size_t size_ = 0;
};

}  // namespace curto
