#pragma once

#include <optional>

#include "abuse/limits/scan_detector.hpp"
#include "base/log.hpp"
#include "base/rate_table.hpp"
#include "http/request.hpp"

namespace curto {

// Turns away scanners, and addresses past limits.visits_per_minute. There is one for a node, which any thread may call.
// For an ordinary visit it takes no lock and allocates nothing.
class VisitLimiter {
 public:
  // How long the client must wait. Nothing lets the visit through.
  using Wait = std::optional<Duration>;

  VisitLimiter(const Settings& settings, const Clock& clock);

  // Before the code is looked up.
  Wait admit(const http::Request& request) {
    const ClientId client = client_id(request.client);
    if (client == kLocalClient) {
      if (!request.from_trusted_proxy) notice_untrusted_proxy(request);
      return std::nullopt;
    }
    if (!visits_ && !scans_.may_suspect(client, request.received)) [[likely]]
      return std::nullopt;
    return examine(client, request);
  }

  // Once it is known whether `code` was ever issued. A wait is for a client that was blocked during the lookup.
  Wait count(const http::Request& request, std::string_view code, bool was_issued) {
    const ClientId client = client_id(request.client);
    if (client == kLocalClient || (was_issued && !scans_.may_suspect(client, request.received))) [[likely]] {
      return std::nullopt;
    }
    return score(client, request, code, was_issued);
  }

 private:
  Wait examine(ClientId client, const http::Request& request);
  Wait score(ClientId client, const http::Request& request, std::string_view code, bool was_issued);
  [[nodiscard]] Wait block_of(ClientId client, Time now) const;
  void notice_untrusted_proxy(const http::Request& request);

  std::optional<RateTable> visits_;
  unsigned visits_per_minute_;
  bool detects_scans_;
  std::atomic<bool> has_warned_{false};
  ExemptAddresses exempt_;
  ScanDetector scans_;
  log::Throttle throttle_;
  std::shared_ptr<const void> gauge_;
};

}  // namespace curto
