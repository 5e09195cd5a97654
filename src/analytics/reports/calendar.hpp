#pragma once

#include <cctz/time_zone.h>

#include <string>

#include "analytics/reports/report.hpp"
#include "analytics/runs/run.hpp"

namespace curto {

// The minutes, hours and days of a time zone, in which a day may have 23 or 25 hours.
class Calendar {
 public:
  // In UTC.
  Calendar() = default;
  // Refuses a name that the time zone database does not have.
  static Result<Calendar> in_zone(const std::string& name);

  [[nodiscard]] bool is_utc() const { return zone_ == cctz::utc_time_zone(); }
  // The start of the interval that `second` is in, and that of the one after it.
  [[nodiscard]] Second start_of(Interval interval, Second second) const;
  [[nodiscard]] Second next_after(Interval interval, Second start) const;
  // RFC 3339, with the zone's offset.
  [[nodiscard]] std::string format(Second second) const;

 private:
  cctz::time_zone zone_ = cctz::utc_time_zone();
};

}  // namespace curto
