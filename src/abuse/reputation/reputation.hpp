#pragma once

#include <atomic>
#include <span>

#include "abuse/reputation/local_lists.hpp"
#include "abuse/reputation/provider.hpp"
#include "abuse/reputation/signs.hpp"
#include "model/account.hpp"
#include "model/link_event.hpp"

namespace curto {

// Of one link. An empty one, which an edit leaves as it is, is passed over.
using Destinations = std::vector<std::string_view>;

// How far the maker of a link is trusted.
enum class Standing : std::uint8_t {
  vouched,      // an operator, or anyone in a workspace that an operator made
  established,  // in any other workspace, once it is older than abuse.new_account_age
  stranger,     // anonymous, or in a newer workspace
};

// Judges destinations, as they are stored. Any thread but an event loop may call it, and only the last two functions
// inside a transaction.
class Reputation {
 public:
  Reputation(const Settings& settings, Database& primary, const Clock& clock);

  OperatorLists lists;
  Feeds feeds;

  // Fails while a file of the blocklists has never been read, since the operator counts on it.
  Result<LocalLists> local_lists();
  [[nodiscard]] const std::vector<std::unique_ptr<Provider>>& providers() const { return providers_; }

  // Refuses what the deny list or a feed has.
  Status check_lists(std::string_view destination, const std::string& field = "long_url");
  // Every layer at once, for a domain's landing URL. It can have no warning page, so a warning refuses it too.
  Status check_landing(const Principal& principal, std::string_view destination, const std::string& field);

  Result<Standing> standing_of(const Principal& principal);
  // Of its maker, when it was made.
  Result<Standing> standing_of(const Link& link);
  // The other layers, for links that have passed the lists: for each a refusal, a warning or nothing.
  // For a stranger it waits for the providers, but their outage refuses nothing.
  std::vector<Result<std::optional<Warning>>> screen(Standing standing, std::span<const Destinations> links);

  // What signs and the history of takedowns say.
  Result<std::optional<Warning>> suspect(const LocalLists& local, Standing standing, const Destinations& destinations);
  // For each link, the first threat that a provider knows of. Nothing if there is none but a provider did not answer.
  std::vector<std::optional<Advice>> ask(const LocalLists& local, std::span<const Destinations> links,
                                         Duration timeout);

  // Has a worker check the links that these events made, pointed elsewhere or brought back.
  void note(Connection& connection, std::span<const LinkEvent> events, Time now) const;
  // For a new link that has no event.
  void check_later(Connection& connection, LinkId link, Time now) const;

 private:
  [[nodiscard]] Standing standing_in(const std::optional<Workspace>& workspace, Time time) const;
  // ask(), for a caller who waits. It asks nobody while too many do.
  std::vector<std::optional<Advice>> ask_briefly(const LocalLists& local, std::span<const Destinations> links);

  Database& primary_;
  const Clock& clock_;
  Duration new_account_age_;
  std::string public_workspace_;
  std::vector<std::string> protected_names_;
  std::once_flag making_signs_;
  std::optional<Signs> signs_;
  std::vector<std::unique_ptr<Provider>> providers_;
  ShortMemory<WorkspaceId, Standing> standings_;
  ShortMemory<std::string, std::int64_t> takedowns_;
  // How many more callers may wait for a provider, so that a slow one leaves the API half of its threads.
  std::atomic<int> free_waits_;
};

}  // namespace curto
