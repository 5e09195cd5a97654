#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace curto {

inline boost::json::value time_or_null(const std::optional<Time>& time) {
  return time ? boost::json::value(format_time(*time)) : nullptr;
}

inline boost::json::value text_or_null(std::string_view text) {
  return text.empty() ? nullptr : boost::json::value(text);
}

}  // namespace curto
