#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/descriptor.hpp"

namespace curto::net {

// Carries work from any thread to one event loop.
class Inbox : public std::enable_shared_from_this<Inbox> {
 public:
  Inbox();

  void post(std::function<void()> task);

  // Readable while tasks wait.
  [[nodiscard]] int descriptor() const { return bell_.get(); }
  void run_tasks();
  // Drops what waits, and all that is posted later.
  void close();

 private:
  Descriptor bell_;
  std::atomic<bool> rung_{false};
  std::mutex mutex_;
  std::vector<std::function<void()>> tasks_;
  bool closed_ = false;
};

}  // namespace curto::net
