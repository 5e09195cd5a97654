#pragma once

#include <span>

#include "analytics/statistics.hpp"
#include "api/json.hpp"
#include "api/services.hpp"

// Statistics as the API shows them.
namespace curto::api {

json::object coverage_json(const Coverage& coverage);
json::object totals_json(const Totals& totals);
json::object report_json(const Report& report);
json::array variants_json(const Report& report);

// Gives the raw clicks as CSV, a piece at a time, and then an empty piece.
class ClickCsv {
 public:
  ClickCsv(const Services& services, const Principal& principal, RawClicks clicks)
      : services_(services), principal_(principal), clicks_(std::move(clicks)) {}

  Result<std::string> operator()();

 private:
  const Services& services_;
  Principal principal_;
  RawClicks clicks_;
  bool started_ = false;
};

}  // namespace curto::api
