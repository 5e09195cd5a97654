#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "abuse/limits/clients.hpp"
#include "base/time.hpp"

namespace curto {

// Finds clients that guess codes. A client's score rises by one for each new code that was never issued, and falls by
// one for each visit to a code that was, and with time. So it climbs only while most requests are such guesses.
// Real visits can be had at will, so they make up for no more than ten times the blocking score in an hour.
//
// All event loops share it, and its memory is bounded. Only count_guess() takes a lock. Other visits write only while
// their client's score is high, so never more often than it has guessed.
class ScanDetector {
 public:
  // Behind a CDN most real visits are never seen, so time alone must make up for a crowd's mistakes.
  ScanDetector(unsigned blocking_score, Duration block, bool is_behind_cdn);

  // False for nearly everyone, from one read of a small table that is rarely written. A visit of such a client needs
  // neither blocked_for() nor count_visit().
  [[nodiscard]] bool may_suspect(ClientId client, Time now) const {
    return minute_of(now) < suspected_until_[group_of(client)].load(std::memory_order_relaxed);
  }

  // Zero unless it is blocked.
  [[nodiscard]] Duration blocked_for(ClientId client, Time now) const;
  void count_visit(ClientId client, Time now);
  // `guess` stands for the code and its domain. True if this one got the client blocked.
  bool count_guess(ClientId client, std::string_view guess, Time now);

  [[nodiscard]] std::size_t blocked_clients(Time now) const;

 private:
  static constexpr unsigned kGroupBits = 10;
  static constexpr std::size_t kGroups = 1U << kGroupBits;
  static constexpr std::size_t kClientsInAGroup = 8;

  struct Record {
    // The score is the points that are left until then.
    std::atomic<Time> forgiven_at;
    std::atomic<Time> blocked_until;
    // Under the group's lock: when its guesses are paid off, whatever else it visits, and a bit for each recent one.
    Time paid_at;
    std::unique_ptr<std::bitset<1024>> tried;
  };

  struct alignas(64) Group {
    std::array<std::atomic<ClientId>, kClientsInAGroup> clients{};
    std::array<Record, kClientsInAGroup> records;
    std::mutex mutex;

    // kClientsInAGroup if it has none.
    [[nodiscard]] std::size_t place_of(ClientId client) const;
    Record& find_or_add(ClientId client);
  };

  // In minutes of 65.5 seconds, which take no division.
  static std::uint32_t minute_of(Time time) { return static_cast<std::uint32_t>(to_millis(time) >> 16U); }
  [[nodiscard]] std::size_t group_of(ClientId client) const { return client * multiplier_ >> (64 - kGroupBits); }

  // The time in which a score falls by one.
  Duration point_;
  Duration blocking_score_;
  // Of the hour.
  Duration guess_cost_;
  Duration block_;
  // Secret, so that nobody can choose addresses that crowd one group.
  std::uint64_t multiplier_;
  std::vector<Group> groups_{kGroups};
  alignas(64) std::array<std::atomic<std::uint32_t>, kGroups> suspected_until_{};
};

}  // namespace curto
