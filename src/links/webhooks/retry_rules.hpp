#pragma once

#include <span>

#include "model/webhook.hpp"

// What follows from an attempt, for the message and for its webhook.
namespace curto::retry_rules {

// Counts an attempt whose response_status is set, and schedules the next one if there is to be one.
void count_attempt(Delivery& delivery, Time now);

// Pauses, disables or clears the webhook after a round of attempts.
void judge_round(Webhook& webhook, std::span<const Delivery> round, Time now);

// For a change by the owner, who has presumably mended the receiver: the next message goes at once.
void forgive(Webhook& webhook);

}  // namespace curto::retry_rules
