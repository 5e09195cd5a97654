#pragma once

#include <functional>
#include <memory>

#include "accounts/key_service.hpp"
#include "accounts/login_service.hpp"
#include "api/caller.hpp"
#include "api/endpoint.hpp"
#include "base/worker_pool.hpp"
#include "http/handler.hpp"
#include "http/recorder.hpp"

namespace curto::api {

// Takes a request from the event loop to its endpoint: finds it, checks the key or login and the role, only then
// reads the body, and runs the handler on the pool. Every event loop may call it.
class Dispatcher {
 public:
  // While `should_yield` holds, calls get 503, which leaves the stores to the redirects.
  Dispatcher(Endpoints endpoints, KeyService& keys, LoginService& logins, WorkerPool& pool, http::Recorder& recorder,
             std::function<bool()> should_yield);

  // Whether `path` is the API's, whether or not it has an endpoint there. Such a path is never a code.
  [[nodiscard]] static bool owns(std::string_view path);

  // Logins exist only on the default domain.
  void handle(std::string_view path, const http::Request& request, http::Exchange& exchange, bool on_default_domain);

 private:
  struct Pending;

  void authenticate(const std::shared_ptr<Pending>& pending, const Caller& caller);
  // Blocks.
  Result<Principal> identify(const Pending& pending);
  // Sends the refusal, if there is one.
  static bool authorise(Pending& pending, Result<Principal> principal);
  void start(const std::shared_ptr<Pending>& pending);
  void on_pool(const std::shared_ptr<Pending>& pending, std::function<void()> task);
  void run(const std::shared_ptr<Pending>& pending);

  Endpoints endpoints_;
  KeyService& keys_;
  LoginService& logins_;
  WorkerPool& pool_;
  http::Recorder& recorder_;
  std::function<bool()> should_yield_;
};

}  // namespace curto::api
