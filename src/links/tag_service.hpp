#pragma once

#include "links/link_editor.hpp"
#include "store/link_count_store.hpp"

namespace curto {

// A workspace's tags. A tag exists for as long as a link has it. Calls block.
class TagService {
 public:
  struct Progress {
    std::int64_t links = 0;
    // False if it stopped after some seconds. The same call goes on from there.
    bool done = false;
  };

  TagService(Database& primary, LinkEditor& editor, const Clock& clock)
      : primary_(primary), editor_(editor), clock_(clock) {}

  Result<std::vector<link_count_store::TagCount>> list(const Principal& principal, std::string_view after,
                                                       std::size_t limit);
  // Without a new name, takes the tag off its links. Each link's change is an edit of its own, in the audit log too.
  Result<Progress> rename(const Principal& principal, const std::string& tag,
                          const std::optional<std::string>& new_name);

 private:
  Database& primary_;
  LinkEditor& editor_;
  const Clock& clock_;
};

}  // namespace curto
