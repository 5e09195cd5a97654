#include "base/thread.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace curto {
namespace {

// From Linux 6.12, a thread that wakes takes the core at once only from one with longer turns. Older kernels ignore it.
void take_short_turns() {
  // The kernel's sched_attr, which the C library does not declare.
  struct Attributes {
    std::uint32_t size = sizeof(Attributes);
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, getpid());
    std::uint32_t priority = 0;
    std::uint64_t turn_nanoseconds = 200'000;
    std::uint64_t deadline = 0;
    std::uint64_t period = 0;
  };
  Attributes attributes;
  if (sched_getscheduler(0) == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

std::jthread start_thread(std::string name, Priority priority, std::function<void()> body) {
  return std::jthread([name = std::move(name), priority, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name.substr(0, 15).c_str());
    const sched_param no_parameters{};
    if (priority == Priority::event_loop) {
      take_short_turns();
    } else {
      pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_parameters);
    }
    // Measured from the main thread, because a thread inherits the value of the one that started it.
    if (priority >= Priority::background) {
      setpriority(PRIO_PROCESS, gettid(),
                  getpriority(PRIO_PROCESS, getpid()) + (priority == Priority::upkeep ? 10 : 5));
    }
    body();
  });
}

unsigned usable_cpus() {
  cpu_set_t allowed;
  unsigned cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  // "max 100000" where there is no quota, which fails to read as a number.
  unsigned quota = 0;
  unsigned period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cpus = std::clamp((quota + period - 1) / period, 1U, cpus);
  }
  return cpus;
}

}  // namespace curto
