#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "base/periodic.hpp"
#include "model/code_generator.hpp"
#include "store/install.hpp"

namespace curto {

// Gives out link IDs from leased blocks, each with the code that it stands for. Any thread may call it.
// The next block is leased in the background long before it is needed, so creates do not wait for the allocator's row.
class CodeAllocator {
 public:
  struct Options {
    unsigned region = 0;
    unsigned code_length = 7;
    // Each block is four times the last, up to a million. What is left of one at the end is never used.
    std::int64_t first_block = 0;
  };

  struct Allocation {
    LinkId id = 0;
    std::string code;
  };

  CodeAllocator(Database& primary, const Options& options, const Clock& clock);

  // Passes over IDs whose code is offensive or a path of the service. Waits a few seconds at most, for a lease.
  Result<Allocation> next();
  // Does not wait, so it can be called inside a transaction. `extra_length` gets out of a crowded space of codes.
  Result<Allocation> next_at_once(unsigned extra_length);

 private:
  Result<Allocation> take(unsigned length);
  [[nodiscard]] bool wants_lease() const;
  Result<bool> lease();

  Database& primary_;
  Options options_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable leased_;
  install::IdBlock block_;
  std::optional<install::IdBlock> spare_;
  std::optional<CodeGenerator> generator_;
  // The ID at which the next lease is due.
  LinkId lease_at_ = 0;
  std::int64_t next_size_;
  Periodic leaser_;
};

}  // namespace curto
