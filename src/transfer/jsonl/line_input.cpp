#include "transfer/jsonl/line_input.hpp"

#include <fmt/core.h>

#include "analytics/history/history_writer.hpp"
#include "base/text.hpp"
#include "transfer/import/record.hpp"

namespace curto::transfer::jsonl {
namespace {

// More than other files' lines may have, since a link's rules can fill the API's largest body.
constexpr std::size_t kLongestLine = std::size_t{9} * 1024 * 1024;

// Keeps only the start of one that is too long.
bool take_line(TextInput& text, std::string& line) {
  line.clear();
  for (std::string_view ahead = text.ahead(); !ahead.empty(); ahead = text.ahead()) {
    const std::string_view part = ahead.substr(0, ahead.find('\n'));
    if (line.size() <= kLongestLine) line += part;
    text.skip(std::min(part.size() + 1, ahead.size()));
    if (part.size() < ahead.size()) return true;
  }
  return !line.empty() && text.status();
}

Error cut_short(std::int64_t line) {
  return bad_file(fmt::format("The export is cut short after line {}: its closing line is missing.", line));
}

}  // namespace

Result<bool> LineInput::advance(bool wants_links) {
  for (std::int64_t number = text_.line(); take_line(text_, spelled_); number = text_.line()) {
    if (trim(spelled_).empty()) continue;
    if (!wants_links && (spelled_.starts_with(R"({"type":"link")") || spelled_.starts_with(R"({"type":"clicks")")))
      continue;
    line_ = spelled_.size() > kLongestLine ? invalid("", "The line is longer than the limit of 9 MB.")
                                           : parse_line(spelled_);
    const bool opens = line_ && std::holds_alternative<Opening>(*line_);
    if (opens && is_open_) return cut_short(number_);
    number_ = number;
    if (!opens && !is_open_) {
      return bad_file(fmt::format("Line {}: {}", number, line_ ? "It is outside the export." : line_.error().message));
    }
    if (opens || (line_ && std::holds_alternative<Closing>(*line_))) {
      is_open_ = opens;
      continue;
    }
    if (const auto* period = line_ ? std::get_if<PeriodClicks>(&*line_) : nullptr) {
      if (const Status sound = check_sound(*period, system_clock().now()); !sound) line_ = sound.error();
    }
    return true;
  }
  if (!text_.status()) return text_.status().error();
  return is_open_ ? Result<bool>(cut_short(number_)) : false;
}

}  // namespace curto::transfer::jsonl
