#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace curto::transfer {

// How 03/04/2025 is read.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

// What a file cannot say of itself.
struct ReadOptions {
  // Empty for UTF-8.
  std::string encoding;
  DateOrder dates = DateOrder::unknown;
  // The old site's address, for destinations that are only a path.
  std::string site;
  // The owner's word that a link had no password, where the file leaves that in doubt.
  bool no_passwords = false;
};

// From the options as they were typed. One that was left out is empty.
Result<ReadOptions> parse_read_options(std::string_view encoding, std::string_view dates, std::string_view site,
                                       bool no_passwords);

}  // namespace curto::transfer
