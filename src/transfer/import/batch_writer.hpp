#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>

#include "links/code_allocator.hpp"
#include "model/principal.hpp"
#include "transfer/import/entry.hpp"
#include "transfer/import/scratch.hpp"

namespace curto::transfer {

// Puts one import's links into the store, many to a transaction, and never changes one that is there.
//
// It goes round the group commit, which would put every new link into the caches and push out those that are visited.
// Nodes learn of the links from the change feed. There is no webhook and no audit entry for each.
class BatchWriter {
 public:
  struct Parts {
    Database& primary;
    bool distributed = false;
    CodeAllocator& codes;
    const Clock& clock;
    // Told of each new link, inside its transaction.
    std::function<void(Connection&, const Link&, Time)> on_insert;
  };

  BatchWriter(Parts parts, const Principal& principal, Scratch& scratch)
      : parts_(std::move(parts)), principal_(principal), scratch_(scratch) {}

  // Both give each wanted entry its outcome. The second only reads, and generates no code.
  // `description` is JSON, for the one entry that the import has in the audit log.
  Status write(std::span<Entry> entries, const std::string& description);
  Status rehearse(std::span<Entry> entries);

  // Gives an outcome only to those that cannot be written, so that they cost no more.
  Status sift(std::span<Entry> entries);

  // An ID, for an entry that is to have it ahead of its batch.
  [[nodiscard]] Result<CodeAllocator::Allocation> allocate() const;

 private:
  class Pass;

  Parts parts_;
  const Principal& principal_;
  Scratch& scratch_;
  // Taken before a transaction, since a lease needs one of its own. What a batch leaves is kept for the next.
  std::deque<CodeAllocator::Allocation> ids_;
  // By workspace, the links that earlier batches of a dry run would have made.
  std::map<WorkspaceId, std::int64_t> rehearsed_;
  bool is_audited_ = false;
};

}  // namespace curto::transfer
