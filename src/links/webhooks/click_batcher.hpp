#pragma once

#include "analytics/statistics.hpp"
#include "links/link_formatter.hpp"
#include "model/webhook.hpp"
#include "store/database.hpp"

namespace curto {

// Puts the statistics' raw clicks into messages for the webhooks that want them, so the redirect path has no part in
// it. Each webhook has a cursor in time, which moves in the transaction that writes the messages: however many workers
// run this, a click goes into one message.
class ClickBatcher {
 public:
  ClickBatcher(Database& primary, Statistics& statistics, const LinkFormatter& formatter, const Clock& clock)
      : primary_(primary), statistics_(statistics), formatter_(formatter), clock_(clock) {}

  // `counted_until` is when the rollup last found nothing left in the click log. True if more clicks are waiting.
  Result<bool> step(Time counted_until);

 private:
  Result<bool> advance(const Webhook& webhook, Time to);
  Result<std::vector<std::string>> write_messages(std::span<const RawClick> clicks);

  Database& primary_;
  Statistics& statistics_;
  const LinkFormatter& formatter_;
  const Clock& clock_;
};

}  // namespace curto
