#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

namespace curto {

class LocalLists;

// Holds the local lists against what no rescan sees: a destination with a visitor's path or query, and a domain's
// landing URL. Event loops call it. It refuses nothing until it has been given lists, since redirects wait for nobody.
class VisitScreen {
 public:
  // For one thread. The feeds behind `lists` must outlive the event loops.
  void use(const LocalLists& lists);

  // A visit goes to `destination`, with the visitor's `query`. `judged` is the part that checks of the link have seen.
  // A query costs a lock and allocations only if a list has a URL with a query on that site.
  [[nodiscard]] bool refuses(std::string_view judged, std::string_view destination, std::string_view query) const {
    const bool is_judged = judged.size() == destination.size();
    if ((is_judged && query.empty()) || edition_.load(std::memory_order_relaxed) == 0) [[likely]]
      return false;
    return (!is_judged || may_list_a_query(destination)) && is_listed(judged, destination, query);
  }

 private:
  static constexpr std::size_t kWords = 4096;

  [[nodiscard]] bool may_list_a_query(std::string_view destination) const;
  [[nodiscard]] bool is_listed(std::string_view judged, std::string_view destination, std::string_view query) const;

  std::atomic<std::int64_t> edition_{0};
  // A bit for each host that has an entry with a query.
  std::array<std::atomic<std::uint64_t>, kWords> query_hosts_{};
  mutable std::mutex mutex_;
  std::shared_ptr<const LocalLists> lists_;
};

}  // namespace curto
