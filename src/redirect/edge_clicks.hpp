#pragma once

#include <mutex>
#include <span>

#include "accounts/domains/domain_directory.hpp"
#include "analytics/capture/visitor_key.hpp"
#include "analytics/visitor_profiler.hpp"
#include "store/click_log.hpp"

namespace curto {

// Counts the clicks that a CDN served, from its logs. Any thread but an event loop may call it.
class EdgeClicks {
 public:
  struct Parts {
    const PublicUrl& url;
    const DomainDirectory& domains;
    std::span<const IpRange> trusted_proxies;
    Database& links;
    bool distributed;
    VisitorProfiler& profiler;
    VisitorKey key;
    // Nobody else appends to it.
    ClickLog& log;
    // With the click log's schema.
    Database& clicks;
    const Clock& clock;
  };

  struct Receipt {
    std::int64_t lines = 0;
    std::int64_t clicks = 0;
    std::int64_t unreadable = 0;
    // Why the first of those could not be read.
    std::optional<Error> fault;
  };

  explicit EdgeClicks(const Parts& parts) : parts_(parts) {}

  // Returns once the clicks are in the click log. A line may be sent again, to any node, and still counts once.
  // Unreadable lines are passed over, unless all are.
  Result<Receipt> count(std::string_view batch);

 private:
  class Reading;

  Parts parts_;
  std::mutex log_mutex_;
};

}  // namespace curto
