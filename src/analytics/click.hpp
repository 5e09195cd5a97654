#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analytics/seconds.hpp"
#include "base/varint.hpp"
#include "model/ids.hpp"

namespace curto {

// What clicks are broken down by. A click has one name in each, which is stored as a number.
enum Dimension : std::uint8_t { kCountry, kDevice, kBrowser, kSystem, kReferrer };
inline constexpr std::array kDimensions{kCountry, kDevice, kBrowser, kSystem, kReferrer};

template <typename T>
using ByDimension = std::array<T, kDimensions.size()>;

constexpr LinkId kLinkIdLimit = LinkId{1} << 42U;

using NameId = std::uint32_t;
// The click did not say, or it could not be told.
constexpr NameId kNoName = 0;
// Stands for all the names that came after a limit was reached.
constexpr NameId kOtherNames = 1;

// All that is kept of who clicked: a register of a HyperLogLog sketch, and below it a rank from 1 to 15.
using VisitorMark = std::uint32_t;
constexpr unsigned kRegisterBits = 15;
constexpr unsigned kRankBits = 4;

constexpr std::size_t kVariants = 16;

// What is known of a click besides its time and its link.
struct Traits {
  VisitorMark visitor = 0;
  bool bot = false;
  // Which of a link's destinations was chosen. Below kVariants.
  std::uint8_t variant = 0;
  ByDimension<NameId> names{};

  bool operator==(const Traits&) const = default;
};

struct Click {
  LinkId link = 0;
  std::uint32_t workspace = 0;
  std::uint32_t domain = 0;
  // Since 1970.
  std::uint32_t second = 0;
  Traits traits;

  bool operator==(const Click&) const = default;
};

struct LinkClicks {
  LinkId link = 0;
  std::int64_t clicks = 0;

  bool operator==(const LinkClicks&) const = default;
};

constexpr unsigned kBotBit = kRegisterBits + kRankBits;
constexpr std::size_t kLongestTraits = 3 + (kDimensions.size() * 5);

// Usually eight bytes. The first holds the rank, so it is never zero.
inline char* put_traits(char* out, const Traits& traits) {
  const std::uint32_t head =
      traits.visitor | (traits.bot ? 1U << kBotBit : 0U) | std::uint32_t{traits.variant} << (kBotBit + 1);
  for (const unsigned shift : {0U, 8U, 16U}) *out++ = static_cast<char>(head >> shift);
#pragma GCC unroll 5
  for (const NameId name : traits.names) out = put_varint(out, name);
  return out;
}

// In place: a copy of what has just been written field by field would stall the processor for longer than all this.
inline void read_traits(VarintReader& in, Traits& traits) {
  const std::string_view bytes = in.bytes(3);
  if (bytes.size() < 3) return;
  const auto byte = [&](std::size_t i) { return std::uint32_t{static_cast<unsigned char>(bytes[i])}; };
  const std::uint32_t head = byte(0) | byte(1) << 8U | byte(2) << 16U;
  traits.visitor = head % (1U << kBotBit);
  traits.bot = (head >> kBotBit & 1U) != 0;
  traits.variant = static_cast<std::uint8_t>(head >> (kBotBit + 1));
#pragma GCC unroll 5
  for (NameId& name : traits.names) name = in.number<NameId>();
}

}  // namespace curto
