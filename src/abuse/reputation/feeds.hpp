#pragma once

#include <atomic>
#include <deque>

#include "abuse/reputation/feed.hpp"
#include "base/periodic.hpp"
#include "base/settings.hpp"
#include "net/fetch_client.hpp"

namespace curto {

// All of `abuse.blocklists`. Any thread but an event loop may call it.
// A server calls follow(). Otherwise they are read when they are first needed, and nothing is written to `data`.
class Feeds {
 public:
  Feeds(const Settings& settings, const Clock& clock);

  // Reads them in the background, now and whenever they change. A file that is not there fails it, but not on a node
  // that redirects, which must start whatever else is wrong.
  Status follow();

  [[nodiscard]] bool empty() const { return feeds_.empty(); }
  [[nodiscard]] const std::deque<Feed>& all() const { return feeds_; }

  // Blocks until files and kept copies have been read, and a few seconds at most for a first download.
  void load_once();
  // The same, but it fails while a file has never been read.
  Status wait();
  // After either. The first feed that covers `url`, or null.
  [[nodiscard]] const Feed* find(const CanonicalUrl& url) const;

 private:
  void load();
  void step();

  std::filesystem::path folder_;
  Duration refresh_;
  bool redirects_;
  std::deque<Feed> feeds_;
  FetchClient client_{FetchPolicy::any_address()};
  bool is_followed_ = false;
  std::once_flag loading_;
  std::atomic<bool> is_whole_ = false;
  std::optional<Periodic> following_;
};

}  // namespace curto
