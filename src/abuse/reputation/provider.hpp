#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "base/log.hpp"
#include "model/moderation.hpp"
#include "net/fetch_client.hpp"

namespace curto {

// Google's terms allow a warning only on data that is younger.
constexpr Duration kLongestWarning = std::chrono::minutes(30);

// What a provider says of a destination.
struct Advice {
  // Nothing if it knows of no threat. Otherwise it has an expiry.
  std::optional<Warning> warning;
  // Until then, asking again gives the same answer.
  Time fresh_until;
};

// A service that knows of dangerous URLs. Any thread but an event loop may call it.
class Provider {
 public:
  Provider(VerdictSource source, const Clock& clock) : clock_(clock), source_(source) {}
  virtual ~Provider() = default;

  // One for each URL, or nothing where the provider did not answer. It blocks for one and a half `timeout` at most.
  virtual std::vector<std::optional<Advice>> ask(std::span<const std::string_view> urls, Duration timeout) = 0;

  [[nodiscard]] VerdictSource source() const { return source_; }
  // Why the last call failed, if it did.
  [[nodiscard]] std::string problem() const;

 protected:
  // GETs as many of `targets` as there is time for, a few at once. `take` is given each body that came with 200, and
  // says whether it was understood. After a failure it calls nobody for a while, and for longer after each further one.
  void get_all(std::span<const std::string> targets, Duration timeout,
               FunctionRef<bool(std::size_t, std::string_view)> take);

  static std::string escape(std::string_view parameter);

  const Clock& clock_;

 private:
  [[nodiscard]] bool is_resting() const;
  void note(const Status& outcome, const Result<FetchResponse>& response);

  VerdictSource source_;
  mutable std::mutex mutex_;
  unsigned failures_ = 0;
  std::chrono::steady_clock::time_point resting_until_;
  std::string problem_;
  log::Throttle throttle_;
  FetchClient client_{FetchPolicy::any_address()};
};

// Version 5, by hash prefixes, so that Google is told no URL.
std::unique_ptr<Provider> make_safe_browsing(std::string_view base_url, std::string_view key, const Clock& clock);
// The Lookup API, which is told each URL.
std::unique_ptr<Provider> make_web_risk(std::string_view base_url, std::string_view key, const Clock& clock);

}  // namespace curto
