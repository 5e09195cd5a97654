#include "abuse/reputation/feeds.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace curto {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Duration kDownloadTimeout = 10min;
// How long the first create waits for a feed of which there is no copy.
constexpr Duration kServerWait = 3s;
constexpr Duration kCommandWait = 30s;
constexpr auto kLeftoverAge = 30 * 24h;

// Copies of feeds that have left the setting, and downloads that a crash cut short.
void remove_leftovers(const fs::path& folder, const std::deque<Feed>& feeds) {
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    if (std::ranges::find(feeds, file.path(), &Feed::file) != feeds.end()) continue;
    const auto age = fs::file_time_type::clock::now() - file.last_write_time(ignored);
    if (age > (file.path().extension() == ".part" ? kDownloadTimeout : kLeftoverAge)) fs::remove(file, ignored);
  }
}

}  // namespace

Feeds::Feeds(const Settings& settings, const Clock& clock)
    : folder_(settings.data / "blocklists"), refresh_(settings.blocklist_refresh), redirects_(settings.roles.redirect) {
  for (const std::string& source : settings.blocklists) feeds_.emplace_back(source, feeds_.size() + 1, folder_, clock);
}

Status Feeds::follow() {
  for (const Feed& feed : feeds_) {
    if (std::error_code error; !redirects_ && !feed.is_remote() && !fs::is_regular_file(feed.name(), error)) {
      return invalid("abuse.blocklists", fmt::format("abuse.blocklists names {}, which is no file.", feed.name()));
    }
  }
  is_followed_ = true;
  if (!empty()) {
    following_.emplace("Blocklists", 250ms, [this] {
      step();
      return false;
    });
  }
  return {};
}

void Feeds::load() {
  for (Feed& feed : feeds_) feed.load();
  if (is_followed_) remove_leftovers(folder_, feeds_);
  const auto deadline = std::chrono::steady_clock::now() + (is_followed_ ? kServerWait : kCommandWait);
  for (Feed& feed : feeds_) {
    if (!feed.is_remote() || feed.state().copy) continue;
    std::error_code ignored;
    const fs::path folder = is_followed_ ? folder_ : fs::temp_directory_path(ignored);
    feed.start_download(client_, folder, refresh_, is_followed_ ? kDownloadTimeout : kCommandWait - 1s);
  }
  for (Feed& feed : feeds_) {
    while (!feed.finish_download(is_followed_) && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(10ms);
    }
  }
}

void Feeds::step() {
  load_once();
  for (Feed& feed : feeds_) {
    if (!feed.is_remote()) {
      feed.follow_file();
    } else if (feed.finish_download(true)) {
      feed.start_download(client_, folder_, refresh_, kDownloadTimeout);
    }
  }
}

void Feeds::load_once() { std::call_once(loading_, &Feeds::load, this); }

Status Feeds::wait() {
  if (is_whole_) return {};
  load_once();
  for (const Feed& feed : feeds_) {
    if (const FeedState state = feed.state(); !feed.is_remote() && !state.copy) {
      return unavailable("A blocklist of the service cannot be read, so destinations cannot be checked.",
                         fmt::format("abuse.blocklists names {}. {}", feed.name(), state.problem));
    }
  }
  is_whole_ = true;
  return {};
}

const Feed* Feeds::find(const CanonicalUrl& url) const {
  if (empty()) return nullptr;
  std::vector<ListKey> keys = covering_keys(covering_hosts(url), url);
  keys.push_back(exact_host_key(url.host));
  for (const Feed& feed : feeds_) {
    const std::shared_ptr<const FeedCopy> copy = feed.state().copy;
    const auto is_listed = [&copy](ListKey key) { return std::ranges::binary_search(copy->keys, key); };
    if (copy && std::ranges::any_of(keys, is_listed)) return &feed;
  }
  return nullptr;
}

}  // namespace curto
