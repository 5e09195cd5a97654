#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

namespace curto {

// How a thread shares a busy core.
enum class Priority : std::uint8_t {
  event_loop,
  // As important as an event loop, but waking it does not interrupt one, so its work arrives in batches.
  redirect,
  // Gives way to both, but somebody is waiting for it.
  background,
  // Takes a tenth of a busy core. Its bursts are long, and with a greater share each would hold up an event loop.
  upkeep,
};

// `name` shows in top and perf, cut to 15 bytes.
std::jthread start_thread(std::string name, Priority priority, std::function<void()> body);

// The CPUs that this process may use, by its affinity and its cgroup's quota.
unsigned usable_cpus();

}  // namespace curto
