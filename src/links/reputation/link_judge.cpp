#include "links/reputation/link_judge.hpp"

#include <algorithm>

#include "base/metrics.hpp"

namespace curto {

Result<bool> LinkJudge::judge_locally(const Link& link) {
  const bool is_active = link.status_at(now_) == LinkStatus::active;
  const bool is_operators = link.warning && link.warning->source == VerdictSource::operator_;
  if (link.status == LinkStatus::taken_down || is_operators || (!is_active && !link.warning)) return false;
  metrics::add(metrics::Counter::links_rescanned);
  for (const std::string_view destination : destinations_of(link.settings)) {
    const Listing listing = local_.look_up(destination);
    if (!listing.is_refused()) continue;
    Link listed = link;
    listed.settings = {.destination = std::string(destination)};
    flag(listed, listing.warning(), "A destination is on one of the service's lists.");
    return false;
  }
  const Result<bool> lifted = review_warning(link);
  if (!lifted) return lifted.error();
  return is_active && (*lifted || !link.warning || !link.warning->blocks());
}

Result<bool> LinkJudge::review_warning(const Link& link) {
  if (!link.warning) return false;
  const Destinations destinations = destinations_of(link.settings);
  if (!link.warning->blocks() && !is_google(link.warning->source)) {
    // By the strictest measure, so that a warning does not go merely because its account has aged.
    const Result<std::optional<Warning>> suspicion = reputation_.suspect(local_, Standing::stranger, destinations);
    if (!suspicion) return suspicion.error();
    if (*suspicion == link.warning) return false;
    replace(link, *suspicion);
    return true;
  }
  const auto is_allowed = [this](std::string_view url) { return local_.look_up(url).is_allowed(); };
  // Nobody is asked about a link that leads nowhere, so Google's warning would only lapse.
  const bool is_outdated = link.warning->blocks()
                               ? local_.is_complete()
                               : link.status_at(now_) != LinkStatus::active || reputation_.providers().empty() ||
                                     std::ranges::all_of(destinations, is_allowed);
  const Status lifted = is_outdated ? lift(link) : Status{};
  return lifted ? Result<bool>(is_outdated) : lifted.error();
}

Status LinkJudge::judge_by(const Link& link, const Advice& advice) {
  if (!advice.warning) return link.warning && is_google(link.warning->source) ? lift(link) : Status{};
  flag(link, *advice.warning, "A destination is suspected of being unsafe. Advisory provided by Google.");
  return {};
}

// A link has one warning, so a list's or a provider's may have stood in the place of a milder one.
Status LinkJudge::lift(const Link& link) {
  const Result<Standing> standing = reputation_.standing_of(link);
  if (!standing) return standing.error();
  const auto suspicion = reputation_.suspect(local_, *standing, destinations_of(link.settings));
  if (!suspicion) return suspicion.error();
  replace(link, *suspicion);
  return {};
}

// In two steps, so that the old warning goes even if an operator has overruled the source of the next.
void LinkJudge::replace(const Link& link, const std::optional<Warning>& next) {
  verdicts_.push_back({link, std::nullopt, "What it was flagged for no longer holds."});
  if (next) verdicts_.push_back({link, next, "A destination looks as if it could be harmful."});
}

void LinkJudge::flag(const Link& link, Warning warning, std::string_view reason) {
  if (link.warning != warning) verdicts_.push_back({link, std::move(warning), std::string(reason)});
}

Status LinkJudge::apply() {
  for (const Status& status : moderator_.apply(std::exchange(verdicts_, {}))) {
    if (!status) return status;
  }
  return {};
}

}  // namespace curto
