#include "cache/cache_entry.hpp"

#include <algorithm>
#include <new>

namespace curto {

CacheEntry* CacheEntry::make(std::string_view key, std::string_view routes) {
  auto* const memory = static_cast<char*>(::operator new(sizeof(CacheEntry) + key.size() + routes.size()));
  std::ranges::copy(routes, std::ranges::copy(key, memory + sizeof(CacheEntry)).out);
  auto* const entry = new (memory) CacheEntry;
  entry->key_size = static_cast<std::uint16_t>(key.size());
  entry->routes_size = static_cast<std::uint32_t>(routes.size());
  return entry;
}

void CacheEntry::destroy(void* entry) {
  static_cast<CacheEntry*>(entry)->~CacheEntry();
  ::operator delete(entry);
}

}  // namespace curto
