#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analytics/click.hpp"
#include "base/time.hpp"

namespace curto {

// From one instant up to, but not including, another. With neither, all time.
struct Period {
  std::optional<Time> from;
  std::optional<Time> to;
};

enum class Interval : std::uint8_t { minute, hour, day };
constexpr std::array<std::string_view, 3> kIntervalNames{"minute", "hour", "day"};

// Whose clicks are asked for: one link's, or all of the workspace's.
struct Scope {
  WorkspaceId workspace = 0;
  std::optional<LinkId> link;
};

struct ReportQuery {
  Scope scope;
  Period period;
  Interval interval = Interval::day;
  // A name from the time zone database.
  std::string zone = "UTC";
  // It takes a read for each point, so the series may then have only a few hundred.
  bool series_uniques = false;
};

// What an answer covers. It is the period asked for, widened to whole minutes, or to the finest grain still kept.
struct Coverage {
  Period period;
  // Sentences that say where the answer is coarser or shorter than what was asked for.
  std::vector<std::string> notes;
};

struct Totals {
  Coverage coverage;
  // By people.
  std::int64_t clicks = 0;
  std::int64_t bots = 0;
};

struct Series {
  struct Point {
    // RFC 3339, with the zone's offset.
    std::string start;
    std::int64_t clicks = 0;
    // Only where the query asks for them.
    std::optional<std::int64_t> uniques;
  };

  Interval interval = Interval::day;
  std::string zone;
  std::vector<Point> points;
};

struct NameClicks {
  std::string name;
  std::int64_t clicks = 0;
};

struct Report {
  Totals totals;
  std::int64_t uniques = 0;
  Series series;
  // Each adds up to the total, and has the most clicks first.
  ByDimension<std::vector<NameClicks>> breakdowns;
  // Human clicks by the number of the destination that was chosen.
  std::array<std::int64_t, kVariants> variants{};
};

struct TopLinks {
  Coverage coverage;
  std::vector<LinkClicks> links;
};

}  // namespace curto
