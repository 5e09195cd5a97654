#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

// Packed values, as they stand in caches, logs and BLOB columns.
namespace curto {

static_assert(std::endian::native == std::endian::little, "stored formats are little-endian");

template <typename T>
  requires std::has_unique_object_representations_v<T>
void append_bytes(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Moves the next bytes of `in` into `value`; false if too few are left.
template <typename T>
  requires std::is_trivially_copyable_v<T>
[[nodiscard]] bool take_bytes(std::string_view& in, T& value) {
  if (in.size() < sizeof value) return false;
  std::memcpy(&value, in.data(), sizeof value);
  in.remove_prefix(sizeof value);
  return true;
}

[[nodiscard]] inline bool take_bytes(std::string_view& in, std::size_t size, std::string_view& value) {
  if (in.size() < size) return false;
  value = in.substr(0, size);
  in.remove_prefix(size);
  return true;
}

}  // namespace curto
