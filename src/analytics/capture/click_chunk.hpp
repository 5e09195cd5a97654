#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analytics/capture/country_code.hpp"
#include "base/ip_address.hpp"
#include "model/ids.hpp"

namespace curto {

// A click as its event loop saw it. With its address and user agent, it never leaves memory.
struct SeenClick {
  LinkId link = 0;
  std::uint32_t workspace = 0;
  std::uint32_t domain = 0;
  IpAddress client;
  std::uint32_t second = 0;
  // Both are indexes of the chunk's texts.
  std::uint16_t agent = 0;
  std::uint16_t referrer = 0;
  // What a trusted proxy said, if it did.
  CountryCode country;
  std::uint8_t variant = 0;
};

// Room for some of one event loop's clicks, allocated once. Each user agent and referrer is kept once in a chunk,
// so a click is little to copy, and whoever classifies the chunk looks at each text once.
class ClickChunk {
 public:
  static constexpr std::size_t kLongestText = 512;

  ClickChunk();

  // A chunk that is not full has room for one more click and its two texts.
  [[nodiscard]] bool full() const {
    return clicks_.size() == kClicks || texts_.size() + 2 > kTexts || bytes_.size() + (2 * kLongestText) > kBytes;
  }
  // Returns the text's index. A very long one is cut short.
  std::uint16_t keep(std::string_view text);
  void add(const SeenClick& click) { clicks_.push_back(click); }
  void clear();

  [[nodiscard]] std::span<const SeenClick> clicks() const { return clicks_; }
  [[nodiscard]] std::span<const std::string_view> texts() const { return texts_; }

 private:
  static constexpr std::size_t kClicks = 8192;
  static constexpr std::size_t kTexts = 2048;
  static constexpr std::size_t kSlots = 2 * kTexts;
  static constexpr std::size_t kBytes = 192UL << 10U;

  std::vector<SeenClick> clicks_;
  // The first is the empty text.
  std::vector<std::string_view> texts_;
  std::vector<char> bytes_;
  // A hash table, where 0 is a free slot. Each has a text's index below 53 bits of its hash, which stand for the text:
  // comparing the text itself would wait for memory twice more.
  std::vector<std::uint64_t> slots_;
  std::uint64_t seed_;
};

}  // namespace curto
