#include "base/periodic.hpp"

#include <exception>

#include "base/log.hpp"

namespace curto {
namespace {

Result<bool> run_once(const Periodic::Task& task) {
  try {
    return task();
  } catch (const std::exception& failure) {
    return Error{.kind = ErrorKind::internal, .message = failure.what()};
  }
}

}  // namespace

Periodic::Periodic(const std::string& name, Duration pause, Task task, Priority priority)
    : thread_(
          start_thread(name, priority, [this, name, pause, task = std::move(task)] { repeat(name, pause, task); })) {}

Periodic::~Periodic() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
}

void Periodic::wake() {
  {
    const std::scoped_lock lock(mutex_);
    woken_ = true;
  }
  wake_.notify_one();
}

void Periodic::repeat(const std::string& name, Duration pause, const Task& task) {
  log::Throttle throttle;
  for (;;) {
    const Result<bool> more = run_once(task);
    if (!more && throttle.due()) log::warning("{}: {}", name, more.error().describe());
    std::unique_lock lock(mutex_);
    if (!more || !*more) wake_.wait_for(lock, pause, [this] { return woken_ || stopping_; });
    if (stopping_) return;
    woken_ = false;
  }
}

}  // namespace curto
