#pragma once

#include <functional>
#include <memory>

#include "accounts/key_service.hpp"
#include "api/endpoint.hpp"
#include "base/worker_pool.hpp"
#include "http/handler.hpp"

namespace curto::api {

// Takes a request from the event loop to its endpoint: finds it, checks the key and the role, only then reads the
// body, and runs the handler on the pool. Every event loop may call it.
class Dispatcher {
 public:
  // While `should_yield` holds, calls get 503, which leaves the stores to the redirects.
  Dispatcher(Endpoints endpoints, KeyService& keys, WorkerPool& pool, std::function<bool()> should_yield);

  // Whether `path` is the API's, whether or not it has an endpoint there. Such a path is never a code.
  [[nodiscard]] static bool owns(std::string_view path);

  void handle(std::string_view path, const http::Request& request, http::Exchange& exchange);

 private:
  struct Pending;

  void authorise(const std::shared_ptr<Pending>& pending, const Result<Principal>& principal);
  void on_pool(const std::shared_ptr<Pending>& pending, std::function<void()> task);
  static void run(const std::shared_ptr<Pending>& pending);

  Endpoints endpoints_;
  KeyService& keys_;
  WorkerPool& pool_;
  std::function<bool()> should_yield_;
};

}  // namespace curto::api
