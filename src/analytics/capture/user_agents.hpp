#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace curto {

// What a user agent says of its sender. A name is empty where it cannot be told.
struct Agent {
  bool bot = false;
  // desktop, mobile, tablet, tv or console.
  std::string_view device;
  std::string browser;
  std::string system;
};

// Reads user agents with uap-core's rules and the crawler-user-agents list. Making one reads them all, and each
// answer takes tens of microseconds, so keep it behind a cache and off the event loops.
class UserAgents {
 public:
  UserAgents();
  ~UserAgents();

  [[nodiscard]] Agent classify(std::string_view user_agent) const;

 private:
  struct Rules;
  std::unique_ptr<const Rules> rules_;
};

}  // namespace curto
