#include "abuse/limits/visit_limiter.hpp"

#include "base/crypto.hpp"
#include "base/metrics.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

bool names_a_client(const http::Header& header) {
  return equals_ignoring_case(header.name, "x-forwarded-for") || equals_ignoring_case(header.name, "forwarded") ||
         equals_ignoring_case(header.name, "x-real-ip");
}

}  // namespace

VisitLimiter::VisitLimiter(const Settings& settings, const Clock& clock)
    : visits_per_minute_(settings.visits_per_minute),
      detects_scans_(settings.scan_guesses > 0),
      exempt_(settings),
      scans_(settings.scan_guesses, std::chrono::seconds(settings.scan_block_seconds),
             settings.cdn != CdnProvider::none),
      gauge_(metrics::watch(metrics::Gauge::clients_blocked, "",
                            [this, &clock] { return static_cast<double>(scans_.blocked_clients(clock.now())); })) {
  if (visits_per_minute_ > 0) visits_.emplace(std::chrono::minutes(1));
}

VisitLimiter::Wait VisitLimiter::examine(ClientId client, const http::Request& request) {
  const Time now = request.received;
  Wait wait = block_of(client, now);
  if (!wait && visits_) {
    const std::uint64_t subject = table_hash({reinterpret_cast<const char*>(&client), sizeof client});
    if (const Duration left = visits_->wait(subject, visits_per_minute_, now); left > Duration::zero()) {
      wait = left;
    } else {
      visits_->take(subject, visits_per_minute_, now);
    }
  }
  return wait && exempt_.contain(request.client) ? std::nullopt : wait;
}

VisitLimiter::Wait VisitLimiter::score(ClientId client, const http::Request& request, std::string_view code,
                                       bool was_issued) {
  const Time now = request.received;
  if (const Wait wait = block_of(client, now)) return exempt_.contain(request.client) ? std::nullopt : wait;
  if (was_issued) {
    scans_.count_visit(client, now);
  } else if (detects_scans_ && !exempt_.contain(request.client) && scans_.count_guess(client, code, now)) {
    metrics::add(metrics::Counter::scans_detected);
    if (throttle_.due())
      log::warning("A client in {} is guessing codes, and is blocked.", request.client.neighbourhood());
  }
  return std::nullopt;
}

VisitLimiter::Wait VisitLimiter::block_of(ClientId client, Time now) const {
  const Duration left = scans_.may_suspect(client, now) ? scans_.blocked_for(client, now) : Duration::zero();
  return left > Duration::zero() ? Wait(left) : std::nullopt;
}

void VisitLimiter::notice_untrusted_proxy(const http::Request& request) {
  if (has_warned_ || std::ranges::none_of(request.headers, names_a_client) || has_warned_.exchange(true)) return;
  log::warning(
      "{} forwards visits, but is not in the setting trusted_proxies. Until it is, all its visitors count as one in "
      "the statistics, and no limit by address holds for them.",
      request.client.to_string());
}

}  // namespace curto
