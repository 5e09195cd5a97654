#include "abuse/reputation/local_lists.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace curto {

Warning Listing::warning() const {
  const std::string list = match ? "The deny list" : "The blocklist " + feed->name();
  return {VerdictSource::list, Threat::other, list + " has it."};
}

Result<LocalLists> LocalLists::open(OperatorLists& lists, Feeds& feeds) {
  feeds.load_once();
  Result<std::shared_ptr<const OperatorLists::Copy>> own = lists.current();
  if (!own) return own.error();
  return LocalLists(std::move(*own), feeds);
}

Listing LocalLists::look_up(std::string_view destination) const {
  if (is_empty()) return {};
  const std::optional<CanonicalUrl> url = canonical_url(destination);
  if (!url) return {};
  const std::optional<OperatorLists::Match> match = own_->find(*url);
  return {match, match ? nullptr : feeds_->find(*url)};
}

std::int64_t LocalLists::edition() const {
  if (own_->version == 0 && feeds_->empty()) return 0;
  std::string parts;
  append_bytes(parts, own_->version);
  for (const Feed& feed : feeds_->all()) {
    if (const FeedState state = feed.state(); state.copy) append_bytes(parts, state.copy->checksum);
  }
  std::int64_t edition = 0;
  std::memcpy(&edition, sha256(parts).data(), sizeof edition);
  return edition;
}

std::vector<ListKey> LocalLists::query_hosts() const {
  std::vector<ListKey> hosts = own_->query_hosts;
  for (const Feed& feed : feeds_->all()) {
    const std::shared_ptr<const FeedCopy> copy = feed.state().copy;
    if (copy) hosts.insert(hosts.end(), copy->query_hosts.begin(), copy->query_hosts.end());
  }
  return hosts;
}

bool LocalLists::is_complete() const {
  return std::ranges::all_of(feeds_->all(), [](const Feed& feed) { return feed.state().copy != nullptr; });
}

}  // namespace curto
