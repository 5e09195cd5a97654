#include "cache/entry_table.hpp"

namespace curto {

EntryTable::EntryTable(Epochs& epochs) : slots_(new Slots(256)), epochs_(epochs) {}

EntryTable::~EntryTable() { delete slots_.load(); }

CacheEntry* EntryTable::find(std::string_view key, std::uint64_t hash) const {
  return probe(hash, [key](const CacheEntry& entry) { return entry.key() == key; });
}

void EntryTable::prefetch_slot(std::uint64_t hash) const {
  const Slots& slots = *slots_.load();
  __builtin_prefetch(&slots[hash & (slots.size() - 1)]);
}

void EntryTable::prefetch_entry(std::uint64_t hash) const {
  const auto* const entry =
      reinterpret_cast<const char*>(probe(hash, [](const CacheEntry& /*entry*/) { return true; }));
  if (entry == nullptr) return;
  // The cache lines of an entry with a usual destination.
  for (const int offset : {0, 64, 128, 192}) __builtin_prefetch(entry + offset);
}

// The slot that holds `entry`; for null, the first free one.
std::size_t EntryTable::locate(const Slots& slots, std::uint64_t hash, const CacheEntry* entry) {
  const std::size_t mask = slots.size() - 1;
  std::size_t i = hash & mask;
  while (slots[i].entry.load() != entry) i = (i + 1) & mask;
  return i;
}

void EntryTable::fill(Slot& slot, std::uint64_t hash, CacheEntry* entry) {
  slot.hash.store(hash, std::memory_order_relaxed);
  slot.entry.store(entry, std::memory_order_release);
}

void EntryTable::put(CacheEntry& entry, std::uint64_t hash, const CacheEntry* old) {
  if (old == nullptr && ++size_ * 10 > slots_.load()->size() * 7) grow();
  Slots& slots = *slots_.load();
  fill(slots[locate(slots, hash, old)], hash, &entry);
}

void EntryTable::erase(const CacheEntry& entry, std::uint64_t hash) {
  Slots& slots = *slots_.load();
  const std::size_t mask = slots.size() - 1;
  std::size_t gap = locate(slots, hash, &entry);
  // Each later entry of the run moves into the gap, unless that would put it before its own first slot.
  for (std::size_t i = (gap + 1) & mask; slots[i].entry.load() != nullptr; i = (i + 1) & mask) {
    if (((i - slots[i].hash) & mask) < ((i - gap) & mask)) continue;
    fill(slots[gap], slots[i].hash, slots[i].entry);
    gap = i;
  }
  fill(slots[gap], 0, nullptr);
  --size_;
}

void EntryTable::grow() {
  const std::size_t old_bytes = bytes();
  auto larger = std::make_unique<Slots>(slots_.load()->size() * 2);
  for (const Slot& slot : *slots_.load()) {
    if (slot.entry.load() != nullptr) fill((*larger)[locate(*larger, slot.hash, nullptr)], slot.hash, slot.entry);
  }
  epochs_.retire({slots_.exchange(larger.release()), [](void* old) { delete static_cast<Slots*>(old); }}, old_bytes);
}

}  // namespace curto
