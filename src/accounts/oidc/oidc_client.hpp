#pragma once

#include <atomic>
#include <boost/json/value.hpp>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/settings.hpp"
#include "base/worker_pool.hpp"
#include "net/fetch_client.hpp"

namespace curto {

// Who the provider says that someone is.
struct OidcPerson {
  // The issuer and the subject. An email address is never used to find an account.
  std::string identity;
  std::string email;
  std::string name;
  std::vector<std::string> groups;
};

// The code flow of OpenID Connect, with PKCE. A login's state, nonce and verifier all follow from one `seed`, which
// the browser keeps in a cookie, so any node can finish what another began.
class OidcClient {
 public:
  OidcClient(const Settings& settings, std::string redirect_uri, const Clock& clock)
      : settings_(settings), redirect_uri_(std::move(redirect_uri)), clock_(clock) {}

  // Never waits. The calls below wait for the provider, so make them in `task`, which runs on threads of the client's
  // own: a provider that hangs then holds up nothing but its logins.
  Status submit(std::function<void()> task);
  // Runs what is still queued, without asking the provider, and takes no more.
  void stop();

  Result<std::string> authorization_url(std::string_view seed);
  static bool is_state_of(std::string_view seed, std::string_view state);
  // `unavailable` if the provider cannot be reached, and `forbidden` if it or its answer says no.
  Result<OidcPerson> finish(std::string_view seed, std::string_view code, std::string_view said_issuer);

 private:
  Result<boost::json::value> discover();
  Result<boost::json::value> fetch_json(FetchRequest request);
  Result<boost::json::value> redeem(const boost::json::value& provider, std::string_view seed, std::string_view code);

  const Settings& settings_;
  std::string redirect_uri_;
  const Clock& clock_;
  FetchClient client_{FetchPolicy::any_address()};
  std::mutex mutex_;
  boost::json::value provider_;
  Time discovered_at_;
  std::atomic<bool> stopping_ = false;
  WorkerPool pool_{"oidc", Priority::background, /*threads=*/4, /*queue_limit=*/32};
};

}  // namespace curto
