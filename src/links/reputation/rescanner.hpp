#pragma once

#include "links/reputation/link_judge.hpp"
#include "links/reputation/popular_links.hpp"
#include "store/link_check_store.hpp"

namespace curto {

// Looks at stored links again, the popular ones first: at all of them when a local list changes and once a day, and
// has a few, and domains' landing URLs, asked of the providers each hour.
// With no list and no provider it only reads. For one thread.
class Rescanner {
 public:
  struct Parts {
    Database& primary;
    Reputation& reputation;
    Moderator& moderator;
    Statistics& statistics;
    const Clock& clock;
    unsigned asked_per_hour;
  };

  explicit Rescanner(const Parts& parts);
  // Lets another worker take over at once.
  ~Rescanner();

  // True if more work is waiting.
  Result<bool> step();

 private:
  Result<bool> work(const LocalLists& local, RescanState& state, bool walk_is_due, bool asking_is_due);
  Status begin_walk(const LocalLists& local, RescanState& state);
  Status walk_on(const LocalLists& local, RescanState& state);
  Status choose_for_providers(RescanState& state);
  Status judge(const LocalLists& local, const Result<std::vector<Link>>& links);
  Status save(RescanState& state, Duration lease);

  Parts parts_;
  PopularLinks popular_;
  std::int64_t worker_;
  std::optional<RescanState> held_;
};

}  // namespace curto
