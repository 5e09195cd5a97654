#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

// Lines go to standard error. Never log a key, a password, a visitor's address or a query string.
namespace curto::log {

enum class Level : std::uint8_t { debug, info, warning, error };

void set_level(Level level);
void write(Level level, std::string_view line);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

// Lets one line through every ten seconds, so that an outage does not flood the log.
class Throttle {
 public:
  [[nodiscard]] bool due();

 private:
  std::atomic<std::int64_t> next_second_{0};
};

}  // namespace curto::log
