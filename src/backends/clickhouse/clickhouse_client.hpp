#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/circuit_breaker.hpp"
#include "base/result.hpp"

namespace curto {

// ClickHouse's HTTP interface. Any thread but an event loop may call it; calls block, for a bounded time.
class ClickHouseClient {
 public:
  // `url` is http[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE]. It does not connect yet.
  static Result<std::unique_ptr<ClickHouseClient>> open(const std::string& url, const Clock& clock);

  ClickHouseClient(std::string endpoint, const Clock& clock);

  // Sends a statement, with any rows to insert after it, and returns the reply's body. The error is `unavailable`
  // if there was no reply.
  Result<std::string> run(std::string_view statement);

 private:
  struct Close {
    void operator()(void* handle) const;
  };
  using Handle = std::unique_ptr<void, Close>;

  Handle take_handle();

  std::string endpoint_;
  CircuitBreaker breaker_;
  std::mutex mutex_;
  // Each keeps its connection open.
  std::vector<Handle> idle_;
};

}  // namespace curto
