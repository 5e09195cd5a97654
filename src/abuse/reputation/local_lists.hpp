#pragma once

#include "abuse/reputation/feeds.hpp"
#include "abuse/reputation/operator_lists.hpp"
#include "model/moderation.hpp"

namespace curto {

// What the local lists say of a destination.
struct Listing {
  // The operator's entry that decides, or else the feed that has it.
  std::optional<OperatorLists::Match> match;
  const Feed* feed = nullptr;

  [[nodiscard]] bool is_allowed() const { return match && match->allows; }
  [[nodiscard]] bool is_refused() const { return match ? !match->allows : feed != nullptr; }
  // What blocks a stored link whose destination is refused.
  [[nodiscard]] Warning warning() const;
};

// The operator's lists and the feeds together, for a moment's use.
class LocalLists {
 public:
  // With the feeds that could be read. It may block: see OperatorLists and Feeds.
  static Result<LocalLists> open(OperatorLists& lists, Feeds& feeds);

  [[nodiscard]] Listing look_up(std::string_view destination) const;

  [[nodiscard]] bool is_empty() const { return own_->entries.empty() && feeds_->empty(); }
  // Differs when any of them does. It is 0 only until the first entry: one that came and went may have flagged links.
  [[nodiscard]] std::int64_t edition() const;
  // False while a feed has never been read, when a destination that is not found may still be listed.
  [[nodiscard]] bool is_complete() const;
  // The hosts of all entries that have a query.
  [[nodiscard]] std::vector<ListKey> query_hosts() const;

 private:
  LocalLists(std::shared_ptr<const OperatorLists::Copy> own, const Feeds& feeds)
      : own_(std::move(own)), feeds_(&feeds) {}

  std::shared_ptr<const OperatorLists::Copy> own_;
  const Feeds* feeds_;
};

}  // namespace curto
