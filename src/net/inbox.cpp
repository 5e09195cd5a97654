#include "net/inbox.hpp"

#include <sys/eventfd.h>

#include <system_error>

#include "base/wake_batch.hpp"

namespace curto::net {

Inbox::Inbox() : bell_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
  if (!bell_) throw std::system_error(errno, std::generic_category(), "eventfd");
}

void Inbox::post(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  tasks_.push_back(std::move(task));
  lock.unlock();
  if (rung_) return;
  WakeBatch::wake([self = shared_from_this()] {
    if (!self->rung_.exchange(true)) eventfd_write(self->bell_.get(), 1);
  });
}

void Inbox::run_tasks() {
  eventfd_t rings = 0;
  eventfd_read(bell_.get(), &rings);
  rung_ = false;
  std::vector<std::function<void()>> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(tasks_);
  }
  for (const auto& task : tasks) task();
}

void Inbox::close() {
  // Destroyed after the lock is released, since dropping a call posts its answer.
  std::vector<std::function<void()>> dropped;
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  dropped.swap(tasks_);
}

}  // namespace curto::net
