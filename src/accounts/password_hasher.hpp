#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "base/result.hpp"
#include "base/worker_pool.hpp"

namespace curto {

// Argon2id on one or two threads of its own, which take 19 MB each while they hash. A node has one.
class PasswordHasher {
 public:
  explicit PasswordHasher(unsigned cpus);

  // Both wait for a thread, and are `unavailable` when too many already do. An event loop must use submit().
  Result<std::string> hash(std::string_view password);
  // An empty `hash` matches nothing, but takes as long as any other.
  Result<bool> verify(const std::string& hash, std::string_view password);

  // Never waits. Runs `task` on one of the threads, where hash() and verify() then work in place.
  Status submit(std::function<void()> task);

  // Runs what is still queued, and takes no more.
  void stop() { pool_.stop(); }

 private:
  Status run(FunctionRef<void()> work);

  WorkerPool pool_;
};

}  // namespace curto
