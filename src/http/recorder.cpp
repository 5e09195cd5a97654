#include "http/recorder.hpp"

#include "base/metrics.hpp"
#include "http/router.hpp"

namespace curto::http {
namespace {

TokenBucket allowance(const Settings& settings, log::Level level, unsigned per_minute) {
  return {settings.log_level <= level ? static_cast<double>(per_minute) : 0, std::chrono::minutes(1)};
}

std::string name_of(const RequestRecord& record) {
  return fmt::format("{}{}{}", to_string(record.method), record.route.empty() ? "" : " ", record.route);
}

std::vector<log::Field> describe(const RequestRecord& record, int status, bool for_trace) {
  std::vector<log::Field> fields;
  fields.reserve(10);
  const auto add = [&](std::string_view in_log, std::string_view in_trace, std::string_view text, bool number = false) {
    if (!text.empty()) fields.push_back({for_trace ? in_trace : in_log, std::string(text), number});
  };
  add("method", "http.request.method", to_string(record.method));
  add("route", "http.route", record.route);
  add("status", "http.response.status_code", std::to_string(status), true);
  add("outcome", "curto.outcome", record.outcome);
  add("code", "curto.code", record.code);
  if (record.workspace != 0) add("workspace", "curto.workspace", std::to_string(record.workspace), true);
  add("request_id", "curto.request_id", record.request_id);
  return fields;
}

}  // namespace

Recorder::Recorder(const Settings& settings, trace::Queue* traces)
    : traces_(traces),
      visit_sample_(traces == nullptr ? 0 : settings.traces_visit_sample),
      lines_{allowance(settings, log::Level::info, settings.logged_visits_per_minute),
             allowance(settings, log::Level::info, settings.logged_calls_per_minute),
             allowance(settings, log::Level::warning, settings.logged_calls_per_minute)} {}

bool Recorder::may_log(Kind kind, Time now) {
  const std::scoped_lock lock(mutex_);
  return lines_.at(static_cast<std::size_t>(kind)).take(now);
}

trace::Shared Recorder::start_trace(const Request& request, trace::Moment start) const {
  if (traces_ == nullptr) return nullptr;
  if (!traces_->is_full()) return std::make_shared<trace::Trace>(request.header("traceparent"), start);
  metrics::add(metrics::Counter::traces_dropped);
  return nullptr;
}

void Recorder::log(const RequestRecord& record, int status) {
  std::vector<log::Field> fields = describe(record, status, false);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - record.start;
  fields.push_back({"ms", fmt::format("{:.3f}", took.count()), true});
  if (record.shows_network) fields.push_back({"network", record.client.neighbourhood()});
  if (record.trace) fields.push_back({"trace_id", record.trace->id()});
  log::post(status >= 500 ? log::Level::warning : log::Level::info, record.outcome.empty() ? "call" : "visit",
            std::move(fields));
}

void Recorder::end_trace(const RequestRecord& record, int status) const {
  if (!record.trace) return;
  trace::Record finished = record.trace->finish();
  finished.name = name_of(record);
  finished.failed = status >= 500;
  finished.attributes = describe(record, status, true);
  traces_->push(std::move(finished));
}

}  // namespace curto::http
