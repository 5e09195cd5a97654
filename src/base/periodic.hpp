#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/result.hpp"
#include "base/thread.hpp"
#include "base/time.hpp"

namespace curto {

// Runs a task on a thread of its own, at once and then after each pause, until it is destroyed.
// Declare it as the last member, so that it stops before the rest goes.
class Periodic {
 public:
  // The task returns true when more work is waiting, which skips the pause. Its errors are logged under `name`.
  using Task = std::function<Result<bool>()>;

  Periodic(const std::string& name, Duration pause, Task task, Priority priority = Priority::upkeep);
  ~Periodic();

  // Cuts the present or the next pause short.
  void wake();

 private:
  void repeat(const std::string& name, Duration pause, const Task& task);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool woken_ = false;
  bool stopping_ = false;
  std::jthread thread_;
};

// For a task that does all of its work each time.
inline Result<bool> nothing_more(const Status& done) { return done ? Result<bool>(false) : done.error(); }

}  // namespace curto
