#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "net/fetch_client.hpp"

namespace curto {

struct FetchedTitle {
  // One of the two is empty.
  std::string title;
  std::string problem;
};

// Fetches a page's title, when a user asks for it. Any thread may call it.
class TitleFetcher {
 public:
  explicit TitleFetcher(const FetchPolicy& policy) : policy_(policy), client_(policy) {}

  // Never waits. Unless it returns an error, `done` is called once, on another thread, within five seconds.
  Status fetch(std::string_view url, std::function<void(FetchedTitle)> done);

 private:
  FetchPolicy policy_;
  std::atomic<int> running_ = 0;
  FetchClient client_;
};

}  // namespace curto
