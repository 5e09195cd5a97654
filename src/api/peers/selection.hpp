#pragma once

#include "api/peers/peer.hpp"

namespace curto::api::peers {

// A page by its number, where curto's own lists have cursors.
struct Selection {
  // Its tag, limit and start are not used.
  ListRequest list;
  // A link must have one of these, if there are any.
  std::vector<std::string> tags;
  Time created_from = Time::min();
  Time created_before = Time::max();
  // Where set, it must also pass this.
  std::function<bool(const Link&)> keep;

  // Either of these takes the place of the list's order, which then settles ties.
  bool fewest_clicks_first = false;
  std::function<std::string(const Link&)> sort_key;
  bool keys_descend = false;

  std::int64_t offset = 0;
  std::int64_t count = 0;
};

struct Selected {
  std::vector<Link> links;
  // Of the links that pass. Where no count is kept of those, a large workspace's are counted only a little past the
  // page.
  std::int64_t total = 0;
  bool is_total_exact = true;
};

// A selection that would read more than 100,000 links, or give more than 5,000, is refused.
Result<Selected> select_links(const PeerServices& services, const Principal& principal, const Selection& selection);

// From among a thousand that follow a random place in the order of age.
Result<std::vector<Link>> select_at_random(const PeerServices& services, const Principal& principal,
                                           std::int64_t count);

}  // namespace curto::api::peers
