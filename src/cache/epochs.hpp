#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>

namespace curto {

// Lets readers use shared memory without a lock: what a writer has unlinked is freed only after every reader that
// might have seen it has left. All but Pin must be called under the writers' lock.
class Epochs {
 public:
  // One for each reading thread, on a cache line of its own. 0 while it is not reading.
  struct alignas(64) Slot {
    std::atomic<std::uint64_t> epoch{0};
  };

  class Pin {
   public:
    Pin(const Epochs& epochs, Slot& slot) : slot_(slot) { slot_.epoch = epochs.epoch_.load(); }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() { slot_.epoch.store(0, std::memory_order_release); }

   private:
    Slot& slot_;
  };

  using Garbage = std::unique_ptr<void, void (*)(void*)>;

  Slot& add_reader() { return slots_.emplace_back(); }

  // `garbage` must already be out of new readers' reach.
  void retire(Garbage garbage, std::size_t bytes);

 private:
  struct Retired {
    Garbage garbage;
    std::uint64_t epoch;
  };

  alignas(64) std::atomic<std::uint64_t> epoch_{1};
  alignas(64) std::list<Slot> slots_;
  std::deque<Retired> retired_;
  std::size_t bytes_since_collection_ = 0;
};

}  // namespace curto
