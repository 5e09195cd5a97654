#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace curto {

// While one lives, the threads that this thread hands results to are not woken until its end. An event loop that is
// woken takes the core at once, so without it each of a batch's results would cost two context switches.
class WakeBatch {
 public:
  WakeBatch() : outer_(std::exchange(current_, this)) {}
  WakeBatch(const WakeBatch&) = delete;
  WakeBatch& operator=(const WakeBatch&) = delete;
  ~WakeBatch() {
    current_ = outer_;
    for (const auto& wake : put_off_) wake();
  }

  static void wake(std::function<void()> wake) {
    current_ == nullptr ? wake() : current_->put_off_.push_back(std::move(wake));
  }

 private:
  static inline thread_local WakeBatch* current_ = nullptr;
  WakeBatch* outer_;
  std::vector<std::function<void()>> put_off_;
};

}  // namespace curto
