#pragma once

#include "analytics/history/period_clicks.hpp"

namespace curto::transfer::jsonl {

constexpr ByDimension<std::string_view> kBreakdownNames{"countries", "devices", "browsers", "systems", "referrers"};
// In the order of kRolledUpGrains.
constexpr std::array<std::string_view, 4> kPeriodNames{"minute", "quarter_hour", "day", "all"};

}  // namespace curto::transfer::jsonl
